package dev.counterfoil.watch.report;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.watch.standing.Sheet;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads scores out of their records, newest first. Calls block. */
record Scores(SqlClient client) {
    private static final int NEWEST_LINES = 20;

    /**
     * A score that no longer stands.
     *
     * @param id of the withdrawal's record
     * @param cause {@code reorg}, {@code earlier_history} or {@code other_wallets}
     */
    @RegisterForReflection
    public record WithdrawnScore(UUID id, String cause, Instant withdrawnAt, ScoredPayment payment) {}

    Page<ScoredPayment> of(Subject subject, boolean linesOnly, @Nullable Long before, int size) {
        List<Row> rows = rows(Sql.of(
                        "select position, record_id from %s where subject = $1 and position < $2 order by position desc limit $3"
                                .formatted(linesOnly ? "watch.line" : "watch.standing_score"))
                .with(subject.key(), Objects.requireNonNullElse(before, Long.MAX_VALUE), size + 1));
        Page<Row> page = Page.of(rows, size, row -> row.getLong("position"));
        return page.map(reader(page.items()));
    }

    /** Of an operator's agents or, with null, of the public ones. */
    List<ScoredPayment> newestLines(long chainId, @Nullable Long operatorId) {
        List<Row> rows = rows(Sql.of(
                        "select position, record_id from watch.line where chain_id = $1 and %s order by time desc limit $3"
                                .formatted(Rates.whose(operatorId)))
                .with(chainId, operatorId, NEWEST_LINES));
        return rows.stream().map(reader(rows)).toList();
    }

    /** The cursor is the id of a withdrawal's record. */
    Page<WithdrawnScore> withdrawn(Subject subject, @Nullable UUID before, int size) {
        List<Row> rows = rows(Sql.of("""
                select w.record_id id, w.cause, w.at, position, s.record_id
                from watch.withdrawal w join watch.score s using (subject, position, turn)
                where subject = $1 and ($2::uuid is null or w.record_id < $2) order by w.record_id desc limit $3""").with(subject.key(), before, size + 1));
        Page<Row> page = Page.of(rows, size, row -> row.getUUID("id"));
        Function<Row, ScoredPayment> reader = reader(page.items());
        return page.map(row ->
                new WithdrawnScore(row.getUUID("id"), row.getString("cause"), Sql.time(row, "at"), reader.apply(row)));
    }

    /** Reads the records that these rows point to, each once. */
    private Function<Row, ScoredPayment> reader(List<Row> rows) {
        Map<UUID, Sheet> sheets = new HashMap<>();
        List<UUID> ids =
                rows.stream().map(row -> row.getUUID("record_id")).distinct().toList();
        for (Row record : rows(Sql.of("select id, body from ledger.watch_record where id = any($1)")
                .with(ids))) {
            sheets.put(
                    record.getUUID("id"),
                    Envelope.read(Sql.bytes(record, "body"), Sheet.class).content());
        }
        return row -> {
            UUID id = row.getUUID("record_id");
            return ScoredPayment.of(id, Objects.requireNonNull(sheets.get(id)), row.getLong("position"));
        };
    }

    private List<Row> rows(Sql query) {
        return await(query.list(client, Function.identity()));
    }
}
