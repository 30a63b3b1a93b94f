package dev.counterfoil.watch.scoring;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The last score that was given at one position of an agent.
 *
 * @param agent the agent's place among those that were read together
 * @param harms of its incidents that were not withdrawn
 */
record Stored(
        int agent,
        long position,
        int turn,
        boolean withdrawn,
        UUID record,
        Bytes32 txHash,
        Address wallet,
        @Nullable Usd usd,
        Score.Level level,
        Set<Harm.Kind> harms,
        long wallets,
        long earlier,
        @Nullable Boolean plainKey,
        @Nullable Usd balance) {

    private static final String BETWEEN = """
            select place::integer - 1 agent, s.*,
                   exists (select from watch.withdrawal w
                           where (w.subject, w.position, w.turn) = (s.subject, s.position, s.turn)) withdrawn,
                   array(select kind from watch.incident_state i
                         where (i.subject, i.position) = (s.subject, s.position) and state <> 'withdrawn') harms
            from unnest($1::text[], $2::bigint[], $3::bigint[]) with ordinality a(subject, after, through, place)
            cross join lateral (
                select distinct on (position) * from watch.score
                where subject = a.subject and position > after and position <= through
                order by position, turn desc limit $4) s
            order by place, position limit $4""";

    /** By agent and then position, up to {@code limit} in all. */
    static Uni<List<Stored>> between(
            SqlClient client, List<String> subjects, List<Long> after, List<Long> through, int limit) {
        return Sql.of(BETWEEN).with(subjects, after, through, limit).list(client, Stored::of);
    }

    boolean isOf(Transfer transfer) {
        return txHash.equals(transfer.txHash()) && Objects.equals(usd, transfer.usd());
    }

    private static Stored of(Row row) {
        return new Stored(
                row.getInteger("agent"),
                row.getLong("position"),
                row.getInteger("turn"),
                row.getBoolean("withdrawn"),
                row.getUUID("record_id"),
                Sql.word(row, "tx_hash"),
                Sql.address(row, "wallet"),
                Sql.nullable(row, "usd", Sql::usd),
                Columns.constant(row, "level", Score.Level.class),
                Arrays.stream(row.getArrayOfStrings("harms"))
                        .map(kind -> Harm.Kind.valueOf(kind.toUpperCase(Locale.ROOT)))
                        .collect(Collectors.toUnmodifiableSet()),
                row.getLong("wallets"),
                row.getLong("earlier"),
                row.getBoolean("plain_key"),
                Sql.nullable(row, "balance", Sql::usd));
    }
}
