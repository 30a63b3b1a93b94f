package dev.counterfoil.indexer.records;

import static dev.counterfoil.platform.database.Session.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.record.Observation;
import dev.counterfoil.core.record.Probe;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.AgentRecords;
import dev.counterfoil.indexer.store.Findings;
import dev.counterfoil.indexer.store.Horizon;
import dev.counterfoil.outbound.Documents;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The round as the database knows it: what is due, and what each turn showed. Calls block. */
@Singleton
class Probes {
    /** Held by every writer, so that serials follow the order of commits and no content is dropped while it is cited. */
    static final String LOCK = "counterfoil.finding.probe";

    /** The queue of URIs that will be refused without a request. */
    static final String NO_HOST = "-";

    private static final Duration AFTER_BUSY_HOST = Duration.ofMinutes(10);

    /** Hops from host to host through the index, so that a host's thousands of URIs cost no more than another's one. */
    private static final String NEXT = """
            with recursive hosts(host) as (
                select $1::text collate "C"
                union all
                select (select host from finding.probe where host > h.host and due_at <= least(now(), $4)
                        order by host limit 1)
                from hosts h where h.host is not null)
            select p.*, p.asked_at is null or case when p.kind = 'document'
                then exists (select from chain.registration where uri_hash = p.hash offset 0)
                else exists (select from finding.listing l join finding.probe d using (content_hash)
                             join chain.registration r on r.uri_hash = d.hash
                             where l.endpoint_hash = p.hash and l.kind = p.kind offset 0) end wanted
            from (select host from hosts where host > $1 and host <> all($2::text[]) limit $3) free
            cross join lateral (
                select * from finding.probe where host = free.host and due_at <= least(now(), $4)
                order by due_at limit case when free.host = $5 then 500 else 1 end) p
            order by p.host""";

    private static final String ASKED = """
            update finding.probe p
            set due_at = now() + make_interval(secs => $1), host = u.host, asked_at = u.at, state = u.state,
                reason = u.reason, shown_at = u.shown_at, shown_state = u.shown_state, shown_reason = u.shown_reason,
                handshake = u.handshake, content_hash = u.content,
                serial = case when (p.shown_state, p.handshake, p.content_hash)
                                   is distinct from (u.shown_state, u.handshake, u.content)
                              then nextval('maintenance.serial') else p.serial end
            from unnest($2::bytea[], $3::text[], $4::text[], $5::timestamptz[], $6::text[], $7::text[],
                        $8::timestamptz[], $9::text[], $10::text[], $11::text[], $12::bytea[])
                 u(hash, kind, host, at, state, reason, shown_at, shown_state, shown_reason, handshake, content)
            where p.hash = u.hash and p.kind = u.kind""";

    private static final String POSTPONE = """
            update finding.probe p set due_at = now() + make_interval(secs => u.seconds)
            from unnest($1::bytea[], $2::text[], $3::bigint[]) u(hash, kind, seconds)
            where p.hash = u.hash and p.kind = u.kind""";

    private final Pool pool;
    private final Documents documents;
    private final Duration round;
    private final Horizon horizon;

    /** A target's turn, and when it ended. */
    record Turn(Target target, Seen seen, Instant at) {}

    private record Asked(
            Target target, Probe probe, @Nullable Bytes32 content) {
        @Nullable
        Object shown(Function<Observation, @Nullable Object> part) {
            return probe.shown() == null ? null : part.apply(probe.shown().observation());
        }
    }

    Probes(Pool pool, Documents documents, RecordsConfig config, Horizon horizon) {
        this.pool = pool;
        this.documents = documents;
        this.round = config.round();
        this.horizon = horizon;
    }

    boolean anyDue() {
        return await(Sql.of("select min(due_at) <= least(now(), $1) from finding.probe where due_at is not null")
                .with(horizon.latest())
                .one(pool, row -> Boolean.TRUE.equals(row.getBoolean(0))));
    }

    /** Makes due whatever has not been asked since this time. */
    void beginRound(Instant since) {
        Sql due = Sql.of(
                        "update finding.probe set due_at = now() where due_at > now() and coalesce(asked_at < $1, true)")
                .with(since);
        Findings.locked(pool, LOCK, transaction -> await(due.run(transaction)));
    }

    /**
     * For each of the hosts that sort next after this one, what has been due longest. New ones count as longest. Those
     * of {@link #NO_HOST} trouble nobody, so they come many at a time.
     */
    List<Target> next(String afterHost, Collection<String> busy, int hosts) {
        return await(Sql.of(NEXT)
                .with(afterHost, busy, hosts, horizon.latest(), NO_HOST)
                .listPlannedAfresh(pool, Probes::target));
    }

    void store(List<Turn> turns) {
        var contents = new Contents();
        List<Asked> asked = new ArrayList<>();
        List<Target> skipped = new ArrayList<>();
        for (Turn turn : turns) {
            Observation observation = turn.seen().observation();
            if (observation == null) {
                skipped.add(turn.target());
            } else {
                Probe probe = Probe.after(turn.target().before(), new Probe.Try(observation, turn.at()));
                asked.add(new Asked(turn.target(), probe, content(turn, probe, contents)));
            }
        }
        List<Bytes32> replaced = asked.stream()
                .filter(each -> !Objects.equals(each.content(), each.target().content()))
                .map(each -> each.target().content())
                .filter(Objects::nonNull)
                .toList();
        Findings.locked(pool, LOCK, transaction -> {
            contents.store(transaction);
            await(Sql.together(List.of(updating(asked), postponing(skipped))).run(transaction));
            Contents.forget(transaction, replaced);
            return turns.size();
        });
    }

    private static @Nullable Bytes32 content(Turn turn, Probe probe, Contents contents) {
        if (turn.seen().document() != null) {
            return contents.add(turn.seen().document().content());
        }
        boolean earlierStands = probe.shown() != null && !probe.shown().equals(probe.last());
        return earlierStands ? turn.target().content() : null;
    }

    private Sql updating(List<Asked> asked) {
        return Sql.of(ASKED)
                .with((double) round.toSeconds())
                .column(asked, each -> each.target().hash())
                .column(asked, each -> each.target().kind())
                .column(asked, each -> host(each.target()))
                .column(asked, each -> each.probe().last().at())
                .column(asked, each -> each.probe().last().observation().state())
                .column(asked, each -> each.probe().last().observation().reason())
                .column(
                        asked,
                        each -> each.probe().shown() == null
                                ? null
                                : each.probe().shown().at())
                .column(asked, each -> each.shown(Observation::state))
                .column(asked, each -> each.shown(Observation::reason))
                .column(asked, each -> each.shown(Observation::handshake))
                .column(asked, Asked::content);
    }

    /** A document's can change with the settings, which name the IPFS gateways and what may be reached. */
    private String host(Target target) {
        return target.kind().equals(Target.DOCUMENT)
                ? documents.host(target.document()).orElse(NO_HOST)
                : target.host();
    }

    private Sql postponing(List<Target> skipped) {
        return Sql.of(POSTPONE)
                .column(skipped, Target::hash)
                .column(skipped, Target::kind)
                .column(skipped, target -> (target.wanted() ? AFTER_BUSY_HOST : round).toSeconds());
    }

    private static Target target(Row row) {
        return new Target(
                Sql.word(row, "hash"),
                row.getString("kind"),
                new String(Sql.bytes(row, "uri"), UTF_8),
                row.getString("host"),
                row.getBoolean("wanted"),
                AgentRecords.probe(row),
                Sql.nullable(row, "content_hash", Sql::word));
    }
}
