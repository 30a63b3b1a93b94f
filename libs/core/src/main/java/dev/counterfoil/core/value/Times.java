package dev.counterfoil.core.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Times as callers write them: RFC 3339 with its offset, or Unix seconds as x402 gives them. */
public final class Times {
    private Times() {}

    public static Instant parse(String text) {
        try {
            Instant time = text.matches("\\d{9,12}")
                    ? Instant.ofEpochSecond(Long.parseLong(text))
                    : OffsetDateTime.parse(text).toInstant();
            int year = time.atOffset(ZoneOffset.UTC).getYear();
            if (year < 1970 || year > 9999) {
                throw new InvalidInput("expected a time in the years 1970 to 9999");
            }
            return time;
        } catch (DateTimeException e) {
            throw new InvalidInput("expected a time with its zone, such as 2027-01-31T00:00:00Z, or Unix seconds");
        }
    }
}
