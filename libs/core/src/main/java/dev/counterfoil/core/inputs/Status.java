package dev.counterfoil.core.inputs;

import java.util.Locale;

/** What became of an observation. */
public enum Status {
    /** Its source's vote, inside the band. */
    ACCEPTED,

    /** Its source's vote, outside the band. */
    DEVIANT,

    STALE,

    /** Its source has a newer row that counts, or it repeats one. */
    SUPERSEDED,

    /** Its source's newest rows tie in time and differ in value, so the source has no vote. */
    CONFLICTING,

    NOT_PERMITTED,

    /** Its source has a key, and it lacks a signature or a time. */
    UNSIGNED,

    BAD_SIGNATURE;

    private final String word = name().toLowerCase(Locale.ROOT);

    public String word() {
        return word;
    }
}
