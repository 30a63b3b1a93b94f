package dev.counterfoil.core.inputs;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Exact arithmetic that {@link BigDecimal} lacks. */
final class Decimals {
    private static final BigDecimal HALF = new BigDecimal("0.5");
    private static final int FEW = 16;
    private static final int FITS_A_LONG = 18;

    private Decimals() {}

    /** The one way that a number is written in an answer or a signed message: no exponent and no trailing zero. */
    static String plain(BigDecimal number) {
        if (number.scale() == 0) {
            // This form is cached, and rows share their small whole numbers.
            return number.toString();
        } else if (number.scale() > 0 && number.scale() <= FITS_A_LONG && number.precision() <= FITS_A_LONG) {
            return plain(number.scaleByPowerOfTen(number.scale()).longValue(), number.scale());
        }
        return (number.scale() > 0 ? number.stripTrailingZeros() : number).toPlainString();
    }

    /** A report writes millions of these, and the JDK's way makes a dozen objects for each. */
    private static String plain(long unscaled, int scale) {
        long digits = Math.abs(unscaled);
        int places = scale;
        for (; places > 0 && digits % 10 == 0; places--) {
            digits /= 10;
        }
        var text = new byte[FITS_A_LONG + "-0.".length()];
        int at = text.length;
        for (int place = 0; digits > 0 || place <= places; place++) {
            if (place == places && places > 0) {
                text[--at] = '.';
            }
            text[--at] = (byte) ('0' + digits % 10);
            digits /= 10;
        }
        if (unscaled < 0) {
            text[--at] = '-';
        }
        return new String(text, at, text.length - at, StandardCharsets.ISO_8859_1);
    }

    static BigDecimal seconds(long whole, int nanos) {
        return nanos == 0
                ? BigDecimal.valueOf(whole)
                : BigDecimal.valueOf(whole).add(BigDecimal.valueOf(nanos, 9));
    }

    /** The middle value, or the mean of the middle two. It reorders the array. */
    static BigDecimal median(BigDecimal[] values) {
        int middle = values.length / 2;
        BigDecimal upper = select(values, middle);
        if (values.length % 2 == 1) {
            return upper;
        }
        BigDecimal lower = values[0];
        for (int i = 1; i < middle; i++) {
            lower = lower.max(values[i]);
        }
        return lower.add(upper).multiply(HALF);
    }

    /**
     * The value that sorting would put at {@code rank}, with none greater left before it. This is quickselect, which
     * takes linear time, and it gives way to a sort if the order of the values keeps defeating its pivot.
     */
    static BigDecimal select(BigDecimal[] values, int rank) {
        int low = 0;
        int high = values.length - 1;
        for (int rounds = 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(values.length));
                rounds > 0 && high - low > FEW;
                rounds--) {
            BigDecimal pivot = values[(low + high) >>> 1];
            int left = low;
            int right = high;
            while (left <= right) {
                while (values[left].compareTo(pivot) < 0) {
                    left++;
                }
                while (values[right].compareTo(pivot) > 0) {
                    right--;
                }
                if (left <= right) {
                    BigDecimal moved = values[left];
                    values[left++] = values[right];
                    values[right--] = moved;
                }
            }
            if (rank <= right) {
                high = right;
            } else if (rank >= left) {
                low = left;
            } else {
                return values[rank];
            }
        }
        Arrays.sort(values, low, high + 1);
        return values[rank];
    }
}
