package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Stride;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.wallets.Activity;
import dev.counterfoil.indexer.wallets.WalletScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads the blocks after the cursor, in as few calls as it can, and proves that they follow from it. */
final class NewBlocks {
    /**
     * Up to this many blocks are read whole, in one call however many wallets are tracked. More than that are read by
     * wallet, since a stablecoin's whole traffic is large.
     */
    private static final int READ_WHOLE = 16;

    private final Plan plan;
    private final WalletScan wallets;
    private final Freezes freezes;
    private final Stride stride;

    /**
     * A node that lacks the last blocks of a range may answer as if they were empty. So the blocks from here to the
     * cursor, in which no log at all has been seen, are asked for again with the next ones.
     */
    private long silentFrom = Long.MAX_VALUE;

    /**
     * Blocks that are ready to commit.
     *
     * @param landmarks the headers to keep, ending with the newest block read
     * @param events of the registry, and freezes
     * @param silentFrom the block after the newest log of any kind
     */
    record Batch(List<BlockHeader> landmarks, Headers headers, Activity activity, List<Log> events, long silentFrom) {
        BlockHeader tip() {
            return landmarks.get(landmarks.size() - 1);
        }
    }

    private record Found(BlockHeader tip, List<Log> logs, Activity activity, List<Log> events, long silentFrom) {
        List<Log> kept() {
            return Stream.concat(activity.logs().stream(), events.stream()).toList();
        }
    }

    NewBlocks(Plan plan, Freezes freezes) {
        this.plan = plan;
        this.wallets = new WalletScan(plan.profile());
        this.freezes = freezes;
        this.stride = new Stride(plan.rpc());
    }

    /** Empty if the node's chain does not pass through the cursor. */
    Optional<Batch> after(Cursor cursor, BlockHeader head, Set<Address> tracked) {
        var headers = new Headers(plan.rpc(), Priority.HEAD);
        headers.add(head);
        Found found = stride.take(
                head.number() - cursor.block(),
                width -> read(cursor, headers.get(cursor.block() + width), tracked),
                read -> read.kept().size());
        BlockHeader tip = found.tip();
        long next = cursor.block() + 1;
        long lastFinal = tip.number() - plan.profile().finalityDepth();
        boolean leap = tip.number() - cursor.block() > READ_WHOLE && lastFinal >= next;
        boolean shownByLogs = found.logs().stream()
                .anyMatch(
                        log -> log.block() == cursor.block() && log.blockHash().equals(cursor.hash()));

        Set<Long> needed = new TreeSet<>(headers.untimed(found.activity().logs()));
        List<Long> unproven =
                headers.unproven(found.kept(), head.number() - plan.profile().finalityDepth());
        needed.addAll(unproven);
        if (!unproven.isEmpty()) {
            // Headers read between two sightings of the same tip are its ancestors.
            needed.add(tip.number());
        }
        if (!shownByLogs && next < tip.number()) {
            needed.add(next);
        }
        if (leap) {
            needed.add(lastFinal);
        }
        headers.fetch(needed);
        headers.vouchFor(found.logs());

        if (!shownByLogs && !headers.get(next).parentHash().equals(cursor.hash())) {
            return Optional.empty();
        }
        List<BlockHeader> landmarks = leap ? List.of(headers.get(lastFinal), tip) : List.of(tip);
        return Optional.of(new Batch(landmarks, headers, found.activity(), found.events(), found.silentFrom()));
    }

    void committed(Batch batch) {
        silentFrom = batch.silentFrom();
    }

    private Found read(Cursor cursor, BlockHeader tip, Set<Address> tracked) {
        long next = cursor.block() + 1;
        if (tip.number() - cursor.block() <= READ_WHOLE) {
            try {
                return readWhole(next, tip, tracked);
            } catch (RpcFailure failure) {
                if (failure.kind() != RpcFailure.Kind.TOO_LARGE) {
                    throw failure;
                }
            }
        }
        Range range = range(next, tip);
        List<Log> logs = new ArrayList<>(wallets.logs(range, tracked));
        others().forEach(filter -> logs.addAll(range.logs(filter)));
        return new Found(tip, logs, activity(range, logs, tracked), events(logs), Long.MAX_VALUE);
    }

    private Found readWhole(long next, BlockHeader tip, Set<Address> tracked) {
        long earliest = Math.min(next, tip.number() + 1 - Math.min(plan.rpc().span(), 2 * READ_WHOLE));
        long unread = Math.max(earliest, Math.min(silentFrom, next));
        // With several new blocks the cursor's own is read too, since its logs show for free that it still stands.
        long from = next < tip.number() ? Math.max(earliest, Math.min(unread, next - 1)) : unread;
        List<Log> logs = range(from, tip).logs(everything());
        List<Log> fresh = logs.stream().filter(log -> log.block() >= unread).toList();
        long silent = fresh.isEmpty() ? unread : fresh.get(fresh.size() - 1).block() + 1;
        return new Found(tip, logs, activity(range(unread, tip), fresh, tracked), events(fresh), silent);
    }

    private Activity activity(Range range, List<Log> logs, Set<Address> tracked) {
        return wallets.activity(range, logs, (wallet, block) -> tracked.contains(wallet));
    }

    private List<Log> events(List<Log> logs) {
        Registry registry = plan.registry();
        return logs.stream()
                .filter(log -> freezes.emitted(log) || (registry != null && registry.emitted(log)))
                .toList();
    }

    private Range range(long from, BlockHeader tip) {
        return new Range(plan.rpc(), Priority.HEAD, from, tip.number());
    }

    private LogFilter everything() {
        List<LogFilter> parts =
                Stream.concat(Stream.of(wallets.filter()), others().stream()).toList();
        return LogFilter.of(parts.stream()
                        .flatMap(part -> part.contracts().stream())
                        .distinct()
                        .toList())
                .topic(
                        0,
                        parts.stream()
                                .flatMap(part -> part.topics().get(0).stream())
                                .distinct()
                                .toList());
    }

    private List<LogFilter> others() {
        Registry registry = plan.registry();
        return registry == null ? List.of(freezes.filter()) : List.of(freezes.filter(), registry.filter());
    }
}
