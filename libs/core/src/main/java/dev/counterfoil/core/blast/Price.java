package dev.counterfoil.core.blast;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one whole token is worth, or why that is not known.
 *
 * @param method {@code par} or {@code feed}
 * @param ageSeconds from the feed's last update to the measured block
 */
public record Price(
        @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
        BigDecimal usd,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String method,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Address feed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long ageSeconds,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String notMeasured) {
    public static final Price PAR = new Price(BigDecimal.ONE, "par", null, null, null);
    public static final Price NO_FEED = new Price(null, null, null, null, "no price feed is configured for it");

    private static final BigInteger MOST_DECIMALS = BigInteger.valueOf(36);

    /** The words that a feed returned. The answer is signed. */
    public record Round(BigInteger answer, BigInteger updatedAt, BigInteger decimals) {}

    /** The round is null if the feed gave none. */
    public static Price of(Address feed, @Nullable Round round, Duration maxAge, Instant blockTime) {
        if (round == null || round.decimals().compareTo(MOST_DECIMALS) > 0) {
            return new Price(null, "feed", feed, null, "the feed gave no price");
        }
        BigInteger age = BigInteger.valueOf(blockTime.getEpochSecond()).subtract(round.updatedAt());
        if (age.signum() < 0 || round.updatedAt().signum() == 0) {
            return new Price(null, "feed", feed, null, "the feed's price has no possible date");
        }
        long seconds = age.longValueExact();
        if (round.answer().signum() == 0 || round.answer().testBit(255)) {
            return new Price(null, "feed", feed, seconds, "the feed's price is zero or negative");
        }
        if (seconds > maxAge.toSeconds()) {
            return new Price(null, "feed", feed, seconds, "the feed's price is over " + maxAge.toSeconds() + " s old");
        }
        return new Price(new BigDecimal(round.answer(), round.decimals().intValue()), "feed", feed, seconds, null);
    }

    @Nullable
    Usd value(BigInteger units, int decimals) {
        return usd == null ? null : Usd.ofUnits(units.multiply(usd.unscaledValue()), decimals + usd.scale());
    }
}
