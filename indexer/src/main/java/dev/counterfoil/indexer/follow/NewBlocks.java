package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Stride;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.wallets.Activity;
import dev.counterfoil.indexer.wallets.Method;
import dev.counterfoil.indexer.wallets.Party;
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
     * wallet where that is cheaper, since a stablecoin's whole traffic is large.
     */
    private static final int READ_WHOLE = 16;

    /** Only a whole read shows how far the node's logs go, so a longer step ends this many blocks below the head. */
    private static final int NEAR_HEAD = 8;

    private static final int MOST_ASKED_AGAIN = 32;

    private final Plan plan;
    private final WalletScan wallets;
    private final Freezes freezes;
    private final Stride stride;

    /**
     * A node that lacks the last blocks of a range may answer as if they were empty. So the blocks from here to the
     * cursor, in which no log at all has been seen, are asked for again with the next ones. What an earlier
     * writer saw is not known, so at first that is as many as are ever asked for again.
     */
    private long silentFrom;

    /**
     * Blocks that are ready to commit.
     *
     * @param landmarks the headers to keep, ending with the newest block read
     * @param events of the registry, and freezes
     * @param silentFrom the first block that the node may not have had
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

    NewBlocks(Plan plan, WalletScan wallets, Freezes freezes) {
        this.plan = plan;
        this.wallets = wallets;
        this.freezes = freezes;
        this.stride = new Stride(plan.rpc());
    }

    /** Empty if the node's chain does not pass through the cursor. */
    Optional<Batch> after(Cursor cursor, BlockHeader head, Party tracked) {
        var headers = new Headers(plan.rpc(), Priority.HEAD);
        headers.add(head);
        long behind = head.number() - cursor.block();
        Found found = stride.take(
                behind > READ_WHOLE ? behind - NEAR_HEAD : behind,
                width -> read(cursor, width, head, headers, tracked),
                read -> read.logs().size());
        BlockHeader tip = found.tip();
        long next = cursor.block() + 1;
        long lastFinal = tip.number() - plan.profile().finalityDepth();
        boolean leap = tip.number() - cursor.block() > READ_WHOLE && lastFinal >= next;
        boolean shownByLogs = found.logs().stream()
                .anyMatch(
                        log -> log.block() == cursor.block() && log.blockHash().equals(cursor.hash()));

        headers.learnTimes(found.activity().logs(), plan.profile());
        Set<Long> needed = new TreeSet<>();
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

    /** The cursor was just made, and the blocks up to it are backfill's. */
    void begun() {
        silentFrom = Long.MAX_VALUE;
    }

    private Found read(Cursor cursor, long width, BlockHeader head, Headers headers, Party tracked) {
        long next = cursor.block() + 1;
        long span = plan.rpc().span();
        long unread = Math.max(Math.min(silentFrom, next), next - Math.min(span / 2, MOST_ASKED_AGAIN));
        BlockHeader tip = headers.get(Math.min(cursor.block() + width, unread + span - 1));
        if (tip.number() - cursor.block() <= READ_WHOLE) {
            // With several new blocks the cursor's own is read too, since its logs show for free that it still stands.
            boolean withCursor = next < tip.number() && tip.number() - cursor.block() < span;
            try {
                return readWhole(withCursor ? Math.min(unread, cursor.block()) : unread, unread, tip, tracked);
            } catch (RpcFailure failure) {
                if (failure.kind() != RpcFailure.Kind.TOO_LARGE) {
                    throw failure;
                }
            }
        }
        Range range = range(unread, tip);
        Method method = wallets.method(tracked, plan.rpc(), tip.number());
        // The stride can narrow only the new blocks, and not those that are asked for again.
        List<Log> logs =
                width == 1 ? range.inParts(part -> byWallet(part, tracked, method)) : byWallet(range, tracked, method);
        long silent = Math.max(next, head.number() + 1 - NEAR_HEAD);
        return new Found(tip, logs, wallets.activity(range, logs, tracked), events(logs), silent);
    }

    private List<Log> byWallet(Range range, Party tracked, Method method) {
        List<Log> logs = new ArrayList<>(wallets.logs(range, tracked, method));
        others().forEach(filter -> logs.addAll(range.logs(filter)));
        return logs;
    }

    private Found readWhole(long from, long unread, BlockHeader tip, Party tracked) {
        List<Log> logs = range(from, tip).logsOnce(everything());
        List<Log> fresh = logs.stream().filter(log -> log.block() >= unread).toList();
        long silent = fresh.isEmpty() ? unread : fresh.get(fresh.size() - 1).block() + 1;
        return new Found(tip, logs, wallets.activity(range(unread, tip), fresh, tracked), events(fresh), silent);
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
