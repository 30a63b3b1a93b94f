package dev.counterfoil.watch.scoring;

import dev.counterfoil.core.watch.Score.Level;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.watch.standing.Standings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The statements that move agents' marks, counts and habits on after a round. */
final class AgentTables {
    /** A Pass vouches for the time since {@code history_since}, so that moves back only once the time is scored. */
    private static final String MARKS = """
            insert into watch.agent as a (
                block, scored_at, subject, chain_id, operator_id, reference, scored, behind_since, history_since, news_from,
                wallets, revision, events, position, payments, unscored, notable, major, present_wallets)
            select $1, $2, unnest($3::text[]), unnest($4::bigint[]), unnest($5::bigint[]), unnest($6::text[]),
                   unnest($7::boolean[]), unnest($8::timestamptz[]), unnest($9::timestamptz[]), unnest($10::timestamptz[]),
                   unnest($11::bigint[]), unnest($12::bigint[]), unnest($13::bigint[]), unnest($14::bigint[]),
                   unnest($15::bigint[]), unnest($16::bigint[]), unnest($17::bigint[]), unnest($18::bigint[]),
                   string_to_array(unnest($19::text[]), ',')::bytea[]
            on conflict (subject) do update
            set serial = default, block = $1, scored_at = $2, scored = excluded.scored,
                behind_since = case when excluded.behind_since is not null then least(a.behind_since, excluded.behind_since) end,
                history_since = case when excluded.behind_since is null then excluded.history_since
                                     else greatest(a.history_since, excluded.history_since) end,
                news_from = excluded.news_from, wallets = excluded.wallets,
                revision = excluded.revision, events = excluded.events, position = excluded.position,
                payments = a.payments + excluded.payments, unscored = a.unscored + excluded.unscored,
                notable = a.notable + excluded.notable, major = a.major + excluded.major,
                present_wallets = coalesce(excluded.present_wallets, a.present_wallets)""";

    /** With how many more standing scores the agent has at each level. */
    private record Moved(Subject subject, Mark mark, Map<Level, Long> gained) {
        long gained(Level level) {
            return gained.getOrDefault(level, 0L);
        }

        /** As text, since an array of arrays must be square. Null until these wallets have been read to the end. */
        @Nullable
        String presentWallets() {
            return mark.scored() && !mark.behind()
                    ? subject.agent().wallets().stream()
                            .map(wallet -> wallet.hex().replace("0x", "\\x"))
                            .collect(Collectors.joining(","))
                    : null;
        }
    }

    private AgentTables() {}

    static List<Sql> writing(Snapshot snapshot, List<Replay> replays) {
        List<Moved> rows =
                new ArrayList<>(replays.stream().map(AgentTables::moved).toList());
        snapshot.waiting().forEach((subject, mark) -> rows.add(new Moved(subject, mark, Map.of())));
        Instant now = Instant.now();
        Sql marks = Sql.of(MARKS)
                .with(snapshot.tip().block(), snapshot.tip().freshAt())
                .column(rows, row -> row.subject().key())
                .column(rows, row -> row.subject().chainId())
                .column(rows, row -> row.subject().operatorId())
                .column(rows, row -> row.subject().reference())
                .column(rows, row -> row.mark().scored())
                .column(rows, row -> row.mark().behind() ? now : null)
                .column(rows, row -> row.mark().historySince())
                .column(rows, row -> row.mark().newsFrom())
                .column(rows, row -> row.mark().wallets())
                .column(rows, row -> row.mark().revision())
                .column(rows, row -> row.mark().events())
                .column(rows, row -> row.mark().position())
                .column(rows, row -> row.gained().values().stream()
                        .mapToLong(Long::longValue)
                        .sum())
                .column(rows, row -> row.gained(Level.UNSCORED))
                .column(rows, row -> row.gained(Level.NOTABLE))
                .column(rows, row -> row.gained(Level.MAJOR))
                .column(rows, Moved::presentWallets);
        Sql habits = Sql.of("""
                insert into watch.habits select unnest($1::text[]), unnest($2::bytea[])
                on conflict (subject) do update set saved = excluded.saved""")
                .column(replays, replay -> replay.stretch.subject().key())
                .column(replays, Replay::habits);
        List<String> replayed =
                replays.stream().map(replay -> replay.stretch.subject().key()).toList();
        return List.of(marks, habits, Standings.refresh(replayed));
    }

    private static Moved moved(Replay replay) {
        Map<Level, Long> gained = new EnumMap<>(Level.class);
        replay.given.forEach(given -> gained.merge(given.score().level(), 1L, Long::sum));
        replay.withdrawn.forEach(gone -> gained.merge(gone.score().level(), -1L, Long::sum));
        return new Moved(replay.stretch.subject(), replay.mark(), gained);
    }
}
