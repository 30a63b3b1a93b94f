package dev.counterfoil.core.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.HexFormat;
import java.util.Locale;

/**
 * An EVM address.
 *
 * @param hex {@code 0x} and 40 lower-case digits, which is also how it is written in answers
 */
public record Address(@JsonValue String hex) implements Comparable<Address> {
    public static final Address ZERO = of(new byte[20]);

    public Address {
        if (!Hex.isCanonical(hex, 20)) {
            throw new InvalidInput("an address is 0x and 40 hex digits");
        }
    }

    /** Reads an address in any one case, or in mixed case with a correct EIP-55 checksum. */
    public static Address parse(String text) {
        var address = new Address(text.toLowerCase(Locale.ROOT));
        if (!text.equals(address.hex)) {
            String digits = text.substring(2);
            boolean oneCase = address.hex.endsWith(digits) || digits.equals(digits.toUpperCase(Locale.ROOT));
            if (!oneCase && !address.checksummed().endsWith(digits)) {
                throw new InvalidInput(
                        "the EIP-55 checksum is wrong, so a digit may be mistyped; copy the address again from its source");
            }
        }
        return address;
    }

    public static Address of(byte[] twentyBytes) {
        return new Address("0x" + HexFormat.of().formatHex(twentyBytes));
    }

    /** Whether the text has an address's shape, whatever its checksum. */
    public static boolean isWellFormed(String text) {
        if (text.length() != 42 || !text.regionMatches(true, 0, "0x", 0, 2)) {
            return false;
        }
        for (int i = 2; i < 42; i++) {
            if (!HexFormat.isHexDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    public byte[] bytes() {
        return Hex.bytes(hex);
    }

    /** The EIP-55 spelling. */
    public String checksummed() {
        byte[] hash = Hashes.keccak256(hex.substring(2).getBytes(US_ASCII));
        char[] text = hex.toCharArray();
        for (int i = 0; i < 40; i++) {
            if ((hash[i / 2] & (i % 2 == 0 ? 0x80 : 0x08)) != 0) {
                text[i + 2] = Character.toUpperCase(text[i + 2]);
            }
        }
        return new String(text);
    }

    @Override
    public int compareTo(Address other) {
        return hex.compareTo(other.hex);
    }

    @Override
    public String toString() {
        return hex;
    }
}
