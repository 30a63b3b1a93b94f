package dev.counterfoil.core.level;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an agent's counted payments show, as of one block.
 *
 * @param at the chain's time at that block, where the window ends
 * @param since from when all its wallets' transfers are known; null if one is not tracked
 * @param complete whether that is as far back as a history has to go
 * @param newest its newest counted payment, if one was found
 * @param counterparties the independent ones in the window
 * @param oldestInWindow the first transfer that will leave the window
 * @param unreadFrom the time of the newest transfer out that was left unread, if a wallet has too many
 */
public record Spending(
        long block,
        Instant at,
        @Nullable Instant since,
        boolean complete,
        @Nullable Payment newest,
        int counterparties,
        @Nullable Instant oldestInWindow,
        @Nullable Instant unreadFrom) {
    public static final Duration WINDOW = Duration.ofDays(30);

    /** What a counterparty must have been paid in the window, beyond what it sent back. Small payments add up. */
    public static final Usd LEAST_PAID = Usd.parse("0.01");

    /** For each wallet and direction. It bounds the work when thousands of registrations share a busy wallet. */
    public static final int MOST_TRANSFERS = 5000;

    public record Payment(Bytes32 txHash, long block) {}
}
