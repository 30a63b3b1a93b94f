package dev.counterfoil.blast.measure;

import dev.counterfoil.blast.store.Known;
import dev.counterfoil.blast.store.Measured;
import dev.counterfoil.blast.store.Memory;
import dev.counterfoil.core.blast.Assessment;
import dev.counterfoil.core.blast.Assessment.Moment;
import dev.counterfoil.core.blast.Search;
import dev.counterfoil.core.blast.Stretch;
import dev.counterfoil.core.blast.WalletState;
import dev.counterfoil.core.pass.PassDefinition;
import dev.counterfoil.index.ApprovalFeed.Held;
import java.time.Instant;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the scan and the index have found of one wallet between them.
 *
 * @param held null if the index does not track the wallet for this audience
 * @param allIndexed whether the index follows every listed token, which it does not where a wrapped coin is one
 * @param listed the blocks, up to the head, in which all listed tokens' logs have been searched
 */
record Findings(Known known, @Nullable Held held, boolean allIndexed, Trail trail, Memory memory, Stretch listed) {
    static Findings of(Known known, @Nullable Held held, boolean allIndexed, Trail trail, long finalBlock) {
        Stretch indexed = held == null || !allIndexed ? null : indexed(held);
        Stretch read = trail.read();
        return new Findings(
                known,
                held,
                allIndexed,
                trail,
                trail.memory(finalBlock, held == null ? List.of() : held.leads()),
                Stretch.downFrom(read.to(), read, indexed, known.memory().scanned()));
    }

    /** Whether only the node can say when the searched blocks began. */
    boolean lacksTime() {
        return listed.length() > 0 && timeKnown() == null;
    }

    Measured measured(WalletState state, Moment at, String stopped, LongFunction<@Nullable Instant> timeOf) {
        Stretch read = trail.read();
        var search = new Search(
                listed.from() == 0,
                listed.length() > 0 ? listed.from() : null,
                lacksTime() ? timeOf.apply(listed.from()) : timeKnown(),
                held == null ? null : held.coverage().since(),
                read.length() > 0 && trail.ofAllTokens() ? read.from() : null,
                read.from() > 0 ? stopped : trail.ofAllTokens() ? null : "the node refused a search of all tokens");
        return new Measured(
                known,
                Assessment.of(state, at, memory.leads(), search),
                memory,
                followedSince(search.since()),
                held == null ? 0 : held.approvals(),
                at.block() < Math.max(known.leastBlock(), held == null ? 0 : held.newest()),
                !search.complete() && (held == null || !held.complete() || leavesPassWaiting(search, at)));
    }

    /** Only further scans can take a wrapped coin's search as far back as a Pass needs. */
    private boolean leavesPassWaiting(Search search, Moment at) {
        Instant since = search.since();
        return !allIndexed
                && (since == null || since.isAfter(at.blockTime().minus(PassDefinition.APPROVALS_SEARCHED_FOR)));
    }

    /** The index will go on from its cursor, so a scan that failed above it takes nothing from a tracked wallet. */
    private @Nullable Instant followedSince(@Nullable Instant searched) {
        if (held == null || !allIndexed || listed.from() <= held.coverage().fromBlock()) {
            return searched;
        }
        return Stretch.downFrom(held.block(), indexed(held), known.memory().scanned())
                                .from()
                        == 0
                ? Instant.EPOCH
                : held.coverage().since();
    }

    private static Stretch indexed(Held held) {
        return new Stretch(held.coverage().fromBlock(), held.block());
    }

    private @Nullable Instant timeKnown() {
        if (listed.from() == 0) {
            return Instant.EPOCH;
        }
        return held != null && listed.length() > 0 && held.coverage().fromBlock() == listed.from()
                ? held.coverage().since()
                : null;
    }
}
