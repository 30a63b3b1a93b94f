package dev.counterfoil.index;

import java.time.Instant;

/**
 * Every transfer of a wallet from {@code fromBlock} through the cursor is stored.
 *
 * @param since the time of the block before {@code fromBlock}, or the epoch at genesis
 */
public record WalletCoverage(long fromBlock, Instant since) {}
