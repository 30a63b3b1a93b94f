package dev.counterfoil.core.value;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.HexFormat;
import java.util.Locale;

/**
 * An EVM word: a hash, a log topic or an authorization nonce.
 *
 * @param hex {@code 0x} and 64 lower-case digits
 */
public record Bytes32(@JsonValue String hex) {

    public Bytes32 {
        if (!Hex.isCanonical(hex, 32)) {
            throw new InvalidInput("expected 0x and 64 hex digits");
        }
    }

    public static Bytes32 parse(String text) {
        return new Bytes32(text.toLowerCase(Locale.ROOT));
    }

    public static Bytes32 of(byte[] bytes) {
        return new Bytes32("0x" + HexFormat.of().formatHex(bytes));
    }

    /** The address left-padded to a word, as in a topic. */
    public static Bytes32 of(Address address) {
        return new Bytes32("0x" + "0".repeat(24) + address.hex().substring(2));
    }

    /** The address in the word's last 20 bytes. */
    public Address address() {
        return new Address("0x" + hex.substring(26));
    }

    public byte[] bytes() {
        return Hex.bytes(hex);
    }

    @Override
    public String toString() {
        return hex;
    }
}
