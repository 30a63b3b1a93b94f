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
     * Blocks that are ready to commit.
     *
     * @param landmarks the headers to keep, ending with the newest block read
     * @param events of the registry, and freezes
     */
    record Batch(List<BlockHeader> landmarks, Headers headers, Activity activity, List<Log> events) {
        BlockHeader tip() {
            return landmarks.get(landmarks.size() - 1);
        }
    }

    private record Found(BlockHeader tip, List<Log> logs, Activity activity, List<Log> events) {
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
        return Optional.of(new Batch(landmarks, headers, found.activity(), found.events()));
    }

    private Found read(Cursor cursor, BlockHeader tip, Set<Address> tracked) {
        var range = new Range(plan.rpc(), Priority.HEAD, cursor.block() + 1, tip.number());
        List<Log> logs = whole(range).orElseGet(() -> byWallet(range, tracked));
        List<Log> fresh =
                logs.stream().filter(log -> log.block() > cursor.block()).toList();
        Registry registry = plan.registry();
        return new Found(
                tip,
                logs,
                wallets.activity(range, fresh, (wallet, block) -> tracked.contains(wallet)),
                fresh.stream()
                        .filter(log -> freezes.emitted(log) || (registry != null && registry.emitted(log)))
                        .toList());
    }

    /** Several blocks are read along with the cursor's own, whose logs then show for free that it still stands. */
    private Optional<List<Log>> whole(Range range) {
        if (range.width() > READ_WHOLE) {
            return Optional.empty();
        }
        List<LogFilter> parts =
                Stream.concat(Stream.of(wallets.filter()), others().stream()).toList();
        LogFilter all = LogFilter.of(parts.stream()
                        .flatMap(part -> part.contracts().stream())
                        .distinct()
                        .toList())
                .topic(
                        0,
                        parts.stream()
                                .flatMap(part -> part.topics().get(0).stream())
                                .distinct()
                                .toList());
        boolean overlap = range.width() > 1 && range.width() < plan.rpc().span();
        try {
            return Optional.of(
                    new Range(plan.rpc(), Priority.HEAD, range.from() - (overlap ? 1 : 0), range.to()).logs(all));
        } catch (RpcFailure failure) {
            if (failure.kind() != RpcFailure.Kind.TOO_LARGE) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private List<Log> byWallet(Range range, Set<Address> tracked) {
        List<Log> logs = new ArrayList<>(wallets.logs(range, tracked));
        others().forEach(filter -> logs.addAll(range.logs(filter)));
        return logs;
    }

    private List<LogFilter> others() {
        Registry registry = plan.registry();
        return registry == null ? List.of(freezes.filter()) : List.of(freezes.filter(), registry.filter());
    }
}
