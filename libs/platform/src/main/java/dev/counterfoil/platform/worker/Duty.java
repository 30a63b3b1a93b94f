package dev.counterfoil.platform.worker;

import java.time.Duration;

/**
 * A worker as the status page lists it.
 *
 * @param service the one whose database role writes its record, such as {@code indexer}
 * @param name such as {@code index.claims}
 * @param chainId zero if it serves every chain
 * @param schedule in words
 * @param overdueAfter how long it may go without a successful run
 */
public record Duty(String service, String name, long chainId, String label, String schedule, Duration overdueAfter) {}
