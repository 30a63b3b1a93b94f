package dev.counterfoil.gate.records;

import org.jspecify.annotations.Nullable;

/**
 * A change that an admin or operator made.
 *
 * @param answer for the caller alone; it may hold a secret
 * @param kind the record's kind, such as {@code agent.enrolled}
 * @param change what the record says; never a secret
 * @param notice tells caches, if any holds what changed
 */
public record Edit<R>(
        R answer, String kind, Object change, @Nullable Notice notice) {
    /** A notification's topic and key. */
    public record Notice(String topic, Object key) {}
}
