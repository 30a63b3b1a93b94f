package dev.counterfoil.outbound;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** How long to leave a host alone: the gap, or longer if it asked (RFC 9110, section 10.2.3). */
final class Rest {
    static final Duration LONGEST = Duration.ofHours(1);

    private Rest() {}

    static Duration after(Outcome outcome, Duration gap, Instant now) {
        if (!(outcome instanceof Answer answer) || (answer.status() != 429 && answer.status() != 503)) {
            return gap;
        }
        return answer.header("retry-after")
                .map(value -> asked(value.strip(), now))
                .map(asked -> asked.compareTo(LONGEST) > 0 ? LONGEST : asked)
                .filter(asked -> asked.compareTo(gap) > 0)
                .orElse(gap);
    }

    private static Duration asked(String value, Instant now) {
        if (value.matches("\\d{1,40}")) {
            return Duration.ofSeconds(new BigInteger(value)
                    .min(BigInteger.valueOf(LONGEST.toSeconds()))
                    .longValue());
        }
        try {
            return Duration.between(now, DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from));
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }
}
