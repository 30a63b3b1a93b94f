package dev.counterfoil.core.pass;

import java.time.Duration;

/** The thresholds of the Pass, as its definition states them. */
public final class PassDefinition {
    public static final String ID = "counterfoil.pass.v1";

    public static final int LEAST_LEVEL = 7;
    public static final Duration PAID_WITHIN = Duration.ofDays(30);
    public static final Duration NO_INCIDENT_FOR = Duration.ofDays(90);
    public static final Duration IN_CHARACTER_FOR = Duration.ofDays(30);

    public static final Duration VALID_FOR = Duration.ofHours(3);
    public static final Duration RENEWED_AFTER = Duration.ofHours(2);

    public static final Duration INDEX_STALE_AFTER = Duration.ofMinutes(5);
    public static final Duration WATCH_STALE_AFTER = Duration.ofMinutes(15);
    public static final Duration LEVEL_STALE_AFTER = Duration.ofHours(3);
    public static final Duration FREEZE_STALE_AFTER = Duration.ofHours(3);
    public static final Duration APPROVALS_STALE_AFTER = Duration.ofHours(13);

    /** How long an indexed approval or payment may wait for its reader before that no longer speaks for the wallet. */
    public static final Duration UNREAD_FOR = Duration.ofSeconds(30);

    public static final Duration APPROVALS_SEARCHED_FOR = Duration.ofDays(30);

    private PassDefinition() {}
}
