package dev.counterfoil.indexer.wallets;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Scope;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tracked wallets of one chain and the scan that each belongs to, as {@code chain.tracked} has them. It is changed
 * only inside the commit that changes that table, so whoever has read a scan through the lease finds its members here.
 */
public final class Watchlist {
    private volatile Members members = new Members(null);

    /** Replaced whole when the index begins again, so that a reading in progress keeps what it began with. */
    static final class Members {
        final @Nullable UUID epoch;
        final Map<Address, Long> enrolled = new ConcurrentHashMap<>();
        final Map<Address, Long> publicly = new ConcurrentHashMap<>();
        final Map<Long, List<Address>> byScan = new ConcurrentHashMap<>();

        Members(@Nullable UUID epoch) {
            this.epoch = epoch;
        }

        Map<Address, Long> scans(Scope scope) {
            return scope == Scope.ENROLLED ? enrolled : publicly;
        }
    }

    /** Whether it has been read for the index that this cursor belongs to. */
    public boolean isOf(Cursor cursor) {
        return cursor.epoch().equals(members.epoch);
    }

    public void load(Commit commit, Cursor cursor) {
        var all = new Members(cursor.epoch());
        read(commit, all, 0);
        members = all;
    }

    /** Reads the scan that was just made, and any after it. */
    public void added(Commit commit, long scanId) {
        read(commit, members, scanId);
    }

    public void dropped(Scope scope, Set<Address> wallets) {
        Set<Long> scans = new HashSet<>();
        wallets.forEach(wallet -> scans.add(members.scans(scope).remove(wallet)));
        scans.remove(null);
        for (long scan : scans) {
            members.byScan.computeIfPresent(scan, (same, before) -> {
                List<Address> left = before.stream()
                        .filter(wallet -> !wallets.contains(wallet))
                        .toList();
                return left.isEmpty() ? null : left;
            });
        }
    }

    public List<Address> of(long scanId) {
        return members.byScan.getOrDefault(scanId, List.of());
    }

    /** Every wallet, in every block. */
    public Party everyone() {
        return new Party(members, Map.of(), Long.MAX_VALUE);
    }

    /** The wallets of the scans up to {@code newestScan}: those named in their own blocks, the others in all. */
    public Party everyoneUpTo(long newestScan, Map<Long, Party.Blocks> named) {
        return new Party(members, named, newestScan);
    }

    /** Only the wallets of these scans, each in its blocks. */
    public Party only(Map<Long, Party.Blocks> named) {
        return new Party(members, named, 0);
    }

    /** A census has hundreds of thousands of wallets in one scan, so they come as one value and not as rows. */
    private static void read(Commit commit, Members into, long fromScan) {
        Sql scans = commit.sql("""
                        select scan_id, scope, string_agg(wallet, '') wallets from chain.tracked
                        where chain_id = $1 and scan_id >= $2 group by scan_id, scope""").with(fromScan);
        for (Row row : commit.list(scans, each -> each)) {
            Long scan = row.getLong("scan_id");
            byte[] packed = Sql.bytes(row, "wallets");
            List<Address> wallets = IntStream.range(0, packed.length / 20)
                    .mapToObj(i -> Address.of(Arrays.copyOfRange(packed, 20 * i, 20 * i + 20)))
                    .toList();
            Map<Address, Long> scanOf = into.scans(Columns.constant(row, "scope", Scope.class));
            wallets.forEach(wallet -> scanOf.put(wallet, scan));
            into.byScan.put(scan, wallets);
        }
    }
}
