package dev.counterfoil.core.policy;

/** One version of a named policy. Versions count from 1 and never change. */
public record PolicyVersion(String name, int version, PolicyDocument document) {}
