package dev.counterfoil.core.watch;

import dev.counterfoil.core.value.Address;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** The saved form of {@link Habits}: addresses, and numbers as unsigned LEB128. */
final class Packed {
    private static final int ADDRESS_BYTES = 20;

    private Packed() {}

    static void write(ByteArrayOutputStream out, long... numbers) {
        for (long number : numbers) {
            long rest = number;
            while ((rest & ~0x7fL) != 0) {
                out.write((int) (rest & 0x7f) | 0x80);
                rest >>>= 7;
            }
            out.write((int) rest);
        }
    }

    static long number(ByteBuffer in) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            number |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }

    static void fill(ByteBuffer in, long[] numbers) {
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = number(in);
        }
    }

    static Address address(ByteBuffer in) {
        var bytes = new byte[ADDRESS_BYTES];
        in.get(bytes);
        return Address.of(bytes);
    }
}
