package dev.counterfoil.core.value;

import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * An exact, non-negative amount of dollars. Sums stop at the largest value (about nine trillion) and never wrap.
 *
 * @param micros millionths of a dollar, the unit of USDC
 */
public record Usd(long micros) implements Comparable<Usd> {
    public static final Usd ZERO = new Usd(0);

    /** The most that a caller may state. */
    public static final Usd LIMIT = new Usd(1_000_000_000_000L * 1_000_000);

    private static final int SCALE = 6;
    private static final int LONGEST_TEXT = 64;
    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);

    public Usd {
        if (micros < 0) {
            throw new InvalidInput("an amount cannot be negative");
        }
    }

    /** Reads a JSON number or string as it was written, so no binary float comes between. */
    public static Usd parse(String text) {
        if (text.length() > LONGEST_TEXT) {
            throw new InvalidInput("an amount is at most " + LONGEST_TEXT + " characters long");
        }
        try {
            return of(new BigDecimal(text.strip()));
        } catch (NumberFormatException e) {
            throw new InvalidInput("expected a decimal number of dollars such as 0.05, with no symbol or separator");
        }
    }

    /** A stated amount. It is never rounded. */
    public static Usd of(BigDecimal dollars) {
        if (dollars.signum() < 0) {
            throw new InvalidInput("an amount cannot be negative");
        }
        if (dollars.compareTo(LIMIT.dollars()) >= 0) {
            throw new InvalidInput("an amount must be less than " + LIMIT + " dollars");
        }
        BigDecimal exact = dollars.stripTrailingZeros();
        if (exact.scale() > SCALE) {
            throw new InvalidInput("an amount has at most 6 decimal places; round it to a micro-dollar");
        }
        return new Usd(exact.movePointRight(SCALE).longValueExact());
    }

    /** Units of a dollar stablecoin, rounded up to a micro-dollar so that spend is never understated. */
    public static Usd ofUnits(BigInteger units, int decimals) {
        BigDecimal micros = new BigDecimal(units, decimals - SCALE).setScale(0, RoundingMode.CEILING);
        return new Usd(micros.min(LARGEST).longValueExact());
    }

    public Usd plus(Usd other) {
        long sum = micros + other.micros;
        return new Usd(sum < 0 ? Long.MAX_VALUE : sum);
    }

    /** What is left after taking {@code other}, or zero. */
    public Usd less(Usd other) {
        return new Usd(Math.max(0, micros - other.micros));
    }

    public Usd max(Usd other) {
        return exceeds(other) ? this : other;
    }

    public boolean exceeds(Usd other) {
        return micros > other.micros;
    }

    public BigDecimal dollars() {
        return BigDecimal.valueOf(micros, SCALE);
    }

    @Override
    public int compareTo(Usd other) {
        return Long.compare(micros, other.micros);
    }

    /** A plain decimal with at least two places: {@code 5.00}, {@code 0.001}. */
    @JsonValue
    @Override
    public String toString() {
        BigDecimal shortest = dollars().stripTrailingZeros();
        return shortest.setScale(Math.max(2, shortest.scale())).toPlainString();
    }
}
