package dev.counterfoil.core.uri;

import dev.counterfoil.core.value.Hashes;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** An IPFS content identifier. Spellings of the same content are equal, version 0 and version 1 included. */
public final class Cid {
    static final long RAW = 0x55;
    static final long DAG_PB = 0x70;
    private static final long IDENTITY = 0;
    private static final long SHA_256 = 0x12;
    private static final long KECCAK_256 = 0x1b;
    private static final int LONGEST = 256;

    private final long codec;
    private final long hash;
    private final byte[] digest;
    private final String text;

    private Cid(long codec, long hash, byte[] digest, String text) {
        this.codec = codec;
        this.hash = hash;
        this.digest = digest;
        this.text = text;
    }

    /** Reads version 0, or version 1 in base32, base36, base58 or hex. */
    public static Optional<Cid> parse(String text) {
        if (text.length() < 8 || text.length() > LONGEST) {
            return Optional.empty();
        }
        boolean version0 = text.length() == 46 && text.startsWith("Qm");
        try {
            var bytes = ByteBuffer.wrap(Multibase.decode(version0 ? "z" + text : text));
            Cid cid = read(bytes, text);
            boolean whole = !bytes.hasRemaining() && version0 == (bytes.get(0) == SHA_256);
            return whole ? Optional.of(cid) : Optional.empty();
        } catch (IllegalArgumentException | BufferUnderflowException e) {
            return Optional.empty();
        }
    }

    /** Reads the binary form, in which blocks link to each other. */
    static Cid read(ByteBuffer bytes) {
        return read(bytes, "");
    }

    private static Cid read(ByteBuffer bytes, String text) {
        long first = Wire.varint(bytes);
        if (first != 1 && first != SHA_256) {
            throw new IllegalArgumentException("not a CID");
        }
        long codec = first == 1 ? Wire.varint(bytes) : DAG_PB;
        long hash = first == 1 ? Wire.varint(bytes) : SHA_256;
        byte[] digest = Wire.delimited(bytes);
        // A shortened digest would be a weaker commitment than it looks.
        if ((hash == SHA_256 || hash == KECCAK_256) && digest.length != 32) {
            throw new IllegalArgumentException("not a whole digest");
        }
        return new Cid(codec, hash, digest, text);
    }

    /**
     * Checks a file's bytes. A raw CID hashes just those. A UnixFS one hashes a tree whose shape the publisher
     * chose, so bytes alone can prove it right but never wrong.
     */
    public CidCheck check(byte[] content) {
        if (hashing().isEmpty()) {
            return CidCheck.unchecked("the CID uses a hash function other than SHA-256 and Keccak-256");
        } else if (codec == RAW) {
            return names(content)
                    ? CidCheck.matches("the bytes hash to the CID")
                    : CidCheck.differs("the bytes do not hash to the CID");
        } else if (names(content) && codec != DAG_PB) {
            return CidCheck.matches("the bytes hash to the CID");
        } else if (codec != DAG_PB) {
            return CidCheck.unchecked("the CID names structured data, which a gateway may re-encode");
        }
        return names(UnixFs.singleBlock(content))
                ? CidCheck.matches("the bytes, as one UnixFS block, hash to the CID")
                : CidCheck.unchecked("the bytes are not the CID's single block, and its blocks were not obtained");
    }

    boolean names(byte[] block) {
        return hashing().filter(f -> Arrays.equals(f.apply(block), digest)).isPresent();
    }

    long codec() {
        return codec;
    }

    private Optional<UnaryOperator<byte[]>> hashing() {
        if (hash == SHA_256) {
            return Optional.of(Hashes::sha256);
        } else if (hash == KECCAK_256) {
            return Optional.of(Hashes::keccak256);
        }
        return hash == IDENTITY ? Optional.of(UnaryOperator.identity()) : Optional.empty();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Cid cid && codec == cid.codec && hash == cid.hash && Arrays.equals(digest, cid.digest);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(digest);
    }

    /** As it was written: letters and digits only. */
    @Override
    public String toString() {
        return text.isEmpty() ? HexFormat.of().formatHex(digest) : text;
    }
}
