package dev.counterfoil.index;

import dev.counterfoil.core.value.Address;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one agent's events stand in the index.
 *
 * @param complete whether all of its wallets' history is covered
 * @param since every event from this time on is in; null if it has no wallet, or one that is not tracked
 * @param wallets a digest of which wallets are the agent's, and when
 * @param revision changes when events turn up behind the newest block
 * @param newest the position of its newest event, or -1
 */
public record Trail(
        boolean complete, @Nullable Instant since, long wallets, long revision, long newest, List<Shown> shown) {

    /** The positions from which, and before which, the index shows all of a wallet's events. */
    public record Shown(Address wallet, long from, long until) {}

    /** A transfer or, with none, an approval. */
    public record Event(
            long position, Instant time, @Nullable Transfer transfer) {}

    /** Whether a transfer of this wallet at this position would be among the events. */
    public boolean shows(Address wallet, long position) {
        return shown.stream()
                .anyMatch(
                        range -> range.wallet().equals(wallet) && position >= range.from() && position < range.until());
    }

    /** No event lies before this position. */
    public long start() {
        return shown.stream().mapToLong(Shown::from).min().orElse(Long.MAX_VALUE);
    }
}
