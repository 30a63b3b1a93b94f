package dev.counterfoil.indexer.wallets;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Exclusion;
import dev.counterfoil.indexer.node.Descent;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one range holds of a party's wallets, with the times of its blocks: all that a commit needs. */
public record WalletLogs(Range range, Party party, Method method, Activity activity, Headers headers, int served)
        implements Descent.Found {
    private static final String STORED = """
            select wallet, block, log_index, true transfer, nonce is not null signed, seq is not null fed, exclusion
            from chain.transfer
            where chain_id = $1 and %1$s
            union all
            select wallet, block, log_index, false, false, false, null from chain.approval where chain_id = $1 and %1$s
            limit $4""";
    private static final String OF_ALL = STORED.formatted("block between $2 and $3");
    private static final String OF_SOME = STORED.formatted(
            "wallet = any($5) and position >= $2::bigint * 1000000 and position < ($3::bigint + 1) * 1000000");

    /**
     * A row as far as a lost log could change it.
     *
     * @param fed whether it is in the budgets' feed, where this reading is an enrolment's. Another scope's scan may have
     *     stored a transfer that the enrolled one lost.
     */
    private record Trace(
            Address wallet,
            long block,
            long logIndex,
            boolean transfer,
            boolean signed,
            boolean fed,
            @Nullable Exclusion exclusion) {}

    /** How a reading compares with what is stored. */
    public enum Comparison {
        SAME,
        /** It lacks rows that are stored, so its view of their transactions is not to be trusted. */
        POORER,
        RICHER
    }

    public Comparison compare(Lease lease) {
        // A log gives at most two rows. More than that is a difference already, however many more there are.
        int most = 2 * served;
        Sql query = lease.sql(method == Method.WHOLE ? OF_ALL : OF_SOME).with(range.from(), range.to(), most + 1);
        List<Trace> rows = lease.read(method == Method.WHOLE ? query : query.with(party.within(range)), this::trace);
        Set<Trace> stored = rows.stream()
                .filter(row -> party.wants(row.wallet(), row.block()))
                .collect(Collectors.toSet());
        Set<Trace> read = traces();
        if (rows.size() > most || stored.size() > read.size()) {
            return Comparison.POORER;
        }
        return stored.equals(read) ? Comparison.SAME : Comparison.RICHER;
    }

    private Set<Trace> traces() {
        Set<Trace> traces = new HashSet<>();
        for (Movement each : activity.movements()) {
            Log log = each.log();
            traces.add(new Trace(
                    each.wallet(),
                    log.block(),
                    log.index(),
                    true,
                    each.nonce() != null,
                    each.feeds(party),
                    each.exclusion()));
        }
        for (Allowance each : activity.allowances()) {
            traces.add(new Trace(each.wallet(), each.log().block(), each.log().index(), false, false, false, null));
        }
        return traces;
    }

    private Trace trace(Row row) {
        return new Trace(
                Sql.address(row, "wallet"),
                row.getLong("block"),
                row.getInteger("log_index"),
                row.getBoolean("transfer"),
                row.getBoolean("signed"),
                row.getBoolean("fed") && party.isEnrolled(Sql.address(row, "wallet"), row.getLong("block")),
                row.getString("exclusion") == null ? null : Columns.constant(row, "exclusion", Exclusion.class));
    }
}
