package dev.counterfoil.core.uri;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Varints and length-prefixed bytes, of which CIDs, protobuf and CAR files are all made. */
final class Wire {
    private Wire() {}

    static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; shift < 63; shift += 7) {
            byte next = in.get();
            value |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new IllegalArgumentException("an overlong varint");
    }

    static byte[] delimited(ByteBuffer in) {
        long length = varint(in);
        if (length > in.remaining()) {
            throw new IllegalArgumentException("cut short");
        }
        byte[] bytes = new byte[(int) length];
        in.get(bytes);
        return bytes;
    }

    static void varint(ByteArrayOutputStream out, long value) {
        long rest = value;
        for (; rest > 0x7f; rest >>>= 7) {
            out.write((int) (rest & 0x7f) | 0x80);
        }
        out.write((int) rest);
    }

    static void delimited(ByteArrayOutputStream out, byte[] bytes) {
        varint(out, bytes.length);
        out.writeBytes(bytes);
    }
}
