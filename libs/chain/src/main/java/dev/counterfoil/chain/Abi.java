package dev.counterfoil.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The little of the contract ABI that reading a chain needs. */
public final class Abi {
    private Abi() {}

    /** Keccak-256 of a text. Of an event's signature, this is its first topic. */
    public static Bytes32 hash(String text) {
        return Bytes32.of(Hashes.keccak256(text.getBytes(UTF_8)));
    }

    public static byte[] selector(String signature) {
        return Arrays.copyOf(hash(signature).bytes(), 4);
    }

    /** A non-negative number as a word. */
    public static Bytes32 word(long number) {
        return Bytes32.of(ByteBuffer.allocate(32).putLong(24, number).array());
    }

    /** The input for a function whose arguments are one word each. */
    public static byte[] call(String signature, Bytes32... arguments) {
        var input = ByteBuffer.allocate(4 + 32 * arguments.length).put(selector(signature));
        for (Bytes32 argument : arguments) {
            input.put(argument.bytes());
        }
        return input.array();
    }
}
