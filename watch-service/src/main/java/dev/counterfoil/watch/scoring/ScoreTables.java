package dev.counterfoil.watch.scoring;

import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.platform.database.Sql;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** The statements that give and withdraw scores. */
final class ScoreTables {
    record Added(String subject, Stretch stretch, Replay.Given given, UUID record) {}

    record Removed(String subject, Replay.Withdrawn gone, UUID record) {}

    private record RemovedHarm(Removed with, Harm.Kind kind) {}

    private ScoreTables() {}

    static List<Sql> linesAmong(List<Added> rows) {
        List<Added> lines = rows.stream()
                .filter(row -> row.given().score().level().reaches(Score.Level.NOTABLE))
                .toList();
        return lines.isEmpty() ? List.of() : List.of(lines(lines));
    }

    static List<Sql> withdrawing(List<Removed> rows, Instant now) {
        if (rows.isEmpty()) {
            return List.of();
        }
        List<RemovedHarm> harms = rows.stream()
                .flatMap(row -> row.gone().harms().stream().map(kind -> new RemovedHarm(row, kind)))
                .toList();
        return List.of(
                Sql.of("""
                        with added as (
                            insert into watch.withdrawal (at, subject, position, turn, cause, record_id)
                            select $1, * from unnest($2::text[], $3::bigint[], $4::integer[], $5::text[], $6::uuid[])
                            returning subject, position)
                        delete from watch.line where (subject, position) in (table added)""")
                        .with(now)
                        .column(rows, Removed::subject)
                        .column(rows, row -> row.gone().score().position())
                        .column(rows, row -> row.gone().score().turn())
                        .column(rows, row -> row.gone().cause())
                        .column(rows, Removed::record),
                Sql.of("""
                        insert into watch.incident_note (incident_id, state, note, record_id, at)
                        select i.id, 'withdrawn', h.note, h.record_id, $1
                        from unnest($2::text[], $3::bigint[], $4::text[], $5::text[], $6::uuid[])
                             h(subject, position, kind, note, record_id)
                        join watch.incident_state i using (subject, position, kind)
                        where i.state <> 'withdrawn'""")
                        .with(now)
                        .column(harms, harm -> harm.with().subject())
                        .column(harms, harm -> harm.with().gone().score().position())
                        .column(harms, RemovedHarm::kind)
                        .column(harms, harm -> harm.with().gone().cause().note)
                        .column(harms, harm -> harm.with().record()));
    }

    static Sql scores(List<Added> rows) {
        return Sql.of("""
                insert into watch.score (subject, position, turn, time, record_id, level, tx_hash, wallet, usd,
                                         wallets, earlier, plain_key, balance)
                select unnest($1::text[]), unnest($2::bigint[]), unnest($3::integer[]), unnest($4::timestamptz[]),
                       unnest($5::uuid[]), unnest($6::text[]), unnest($7::bytea[]), unnest($8::bytea[]),
                       unnest($9::bigint[]), unnest($10::bigint[]), unnest($11::bigint[]),
                       unnest($12::boolean[]), unnest($13::bigint[])""")
                .column(rows, Added::subject)
                .column(rows, row -> row.given().transfer().position())
                .column(rows, row -> row.given().turn())
                .column(rows, row -> row.given().transfer().time())
                .column(rows, Added::record)
                .column(rows, row -> row.given().score().level())
                .column(rows, row -> row.given().transfer().txHash())
                .column(rows, row -> row.given().transfer().wallet())
                .column(rows, row -> row.given().transfer().usd())
                .column(rows, row -> row.given().wallets())
                .column(rows, row -> row.given().earlier())
                .column(rows, row -> row.given().payment().plainKey())
                .column(rows, row -> row.given().payment().balance());
    }

    private static Sql lines(List<Added> rows) {
        return Sql.of("""
                insert into watch.line (subject, position, record_id, chain_id, operator_id, time)
                select * from unnest($1::text[], $2::bigint[], $3::uuid[], $4::bigint[], $5::bigint[], $6::timestamptz[])""")
                .column(rows, Added::subject)
                .column(rows, row -> row.given().transfer().position())
                .column(rows, Added::record)
                .column(rows, row -> row.stretch().subject().chainId())
                .column(rows, row -> row.stretch().subject().operatorId())
                .column(rows, row -> row.given().transfer().time());
    }
}
