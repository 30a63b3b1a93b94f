package dev.counterfoil.core.canary;

/**
 * An observation, and what makes it the same one when it is seen again.
 *
 * @param key names no block and no position, so that it outlasts a reorg
 */
public record Sighting(String key, Observation observation) {}
