package dev.counterfoil.core.policy;

/**
 * One thing that a policy found.
 *
 * @param code stable, for programs
 * @param detail a sentence with its numbers, for people
 */
public record Reason(String code, Level level, String detail) {}
