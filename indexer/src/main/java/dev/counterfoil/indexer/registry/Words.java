package dev.counterfoil.indexer.registry;

import io.vertx.core.buffer.Buffer;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the ABI encoding of a log's data. It throws for no bytes. */
final class Words {
    static final int SIZE = 32;

    private Words() {}

    /** Null if the data has no such word. */
    static byte @Nullable [] word(byte[] data, int index) {
        return (index + 1) * SIZE > data.length ? null : Arrays.copyOfRange(data, index * SIZE, (index + 1) * SIZE);
    }

    /** The string or bytes parameter at this index, or null if it does not lie within the data. */
    static @Nullable Buffer bytes(byte[] data, int index) {
        int offset = smallNumber(data, index * SIZE);
        int length = offset < 0 ? -1 : smallNumber(data, offset);
        return length < 0 || length > data.length - offset - SIZE
                ? null
                : Buffer.buffer(length).appendBytes(data, offset + SIZE, length);
    }

    /** The word at {@code at}, or -1 if there is none or it is too large to be a size. */
    private static int smallNumber(byte[] data, int at) {
        if (at > data.length - SIZE) {
            return -1;
        }
        var number = new BigInteger(1, data, at, SIZE);
        return number.bitLength() < Integer.SIZE ? number.intValue() : -1;
    }
}
