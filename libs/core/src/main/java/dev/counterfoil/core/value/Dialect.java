package dev.counterfoil.core.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;

/** How a language's standard library spells JSON's strings and numbers, and how it sorts keys. */
public enum Dialect {
    /** ECMA-262: QuoteJSONString and Number::toString. */
    JAVASCRIPT {
        @Override
        Comparator<String> keyOrder() {
            return Comparator.naturalOrder();
        }

        @Override
        boolean escapes(int codePoint) {
            return codePoint < ' ' || Character.getType(codePoint) == Character.SURROGATE;
        }

        @Override
        public String number(JsonNode number) {
            double value = number.doubleValue();
            if (Double.isInfinite(value)) {
                return "null";
            }
            BigDecimal digits = shortest(value);
            int exponent = exponent(digits);
            return exponent >= -6 && exponent < 21 ? digits.toPlainString() : scientific(digits, 1);
        }
    },

    /** The json module with ensure_ascii, and repr of a float. */
    PYTHON {
        @Override
        Comparator<String> keyOrder() {
            return Comparator.comparing(key -> key.codePoints().toArray(), Arrays::compare);
        }

        @Override
        boolean escapes(int codePoint) {
            return codePoint < ' ' || codePoint > '~';
        }

        @Override
        public String number(JsonNode number) {
            if (number.isIntegralNumber()) {
                return number.bigIntegerValue().toString();
            }
            double value = number.doubleValue();
            if (value == 0 || !Double.isFinite(value)) {
                return Double.toString(value);
            }
            BigDecimal digits = shortest(value);
            int exponent = exponent(digits);
            return exponent >= -4 && exponent < 16
                    ? digits.setScale(Math.max(1, digits.scale())).toPlainString()
                    : scientific(digits, 2);
        }
    };

    abstract Comparator<String> keyOrder();

    abstract boolean escapes(int codePoint);

    public abstract String number(JsonNode number);

    void quote(String text, StringBuilder out) {
        out.append('"');
        text.codePoints().forEach(codePoint -> {
            int common = "\"\\\b\f\n\r\t".indexOf(codePoint);
            if (common >= 0) {
                out.append('\\').append("\"\\bfnrt".charAt(common));
            } else if (escapes(codePoint)) {
                for (char unit : Character.toChars(codePoint)) {
                    out.append('\\').append('u').append(HexFormat.of().toHexDigits(unit));
                }
            } else {
                out.appendCodePoint(codePoint);
            }
        });
        out.append('"');
    }

    /** The fewest digits that read back as this value. Before Java 19, Double.toString can give more. */
    private static BigDecimal shortest(double value) {
        BigDecimal digits = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        // That algorithm never gives fewer than two, although one is enough for the very smallest numbers.
        BigDecimal single = digits.round(new MathContext(1));
        return digits.precision() == 2 && single.doubleValue() == value ? single.stripTrailingZeros() : digits;
    }

    private static int exponent(BigDecimal digits) {
        return digits.precision() - digits.scale() - 1;
    }

    private static String scientific(BigDecimal digits, int exponentWidth) {
        int exponent = exponent(digits);
        String power = Integer.toString(Math.abs(exponent));
        return digits.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + "0".repeat(Math.max(0, exponentWidth - power.length()))
                + power;
    }
}
