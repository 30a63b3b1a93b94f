package dev.counterfoil.recorder;

import dev.counterfoil.core.value.Hashes;
import java.util.Base64;

/** Bytes that many records share. They are stored with the first record that cites them, and cited by digest. */
public final class Part {
    private final byte[] body;
    private final byte[] digest;
    private final String citation;
    private volatile boolean stored;

    public Part(byte[] body) {
        this.body = body;
        this.digest = Hashes.sha256(body);
        this.citation = Base64.getEncoder().encodeToString(digest);
    }

    public byte[] body() {
        return body;
    }

    byte[] digest() {
        return digest;
    }

    /** The base64 SHA-256 of the body. */
    public String citation() {
        return citation;
    }

    boolean stored() {
        return stored;
    }

    void markStored() {
        stored = true;
    }
}
