package dev.counterfoil.watch.report;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Coverages;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.watch.incidents.Incidents;
import dev.counterfoil.watch.standing.Moment;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts answers together. Each is of one moment. Calls block. */
@Singleton
class Reports {
    private static final Incidents.Query NEWEST_INCIDENTS = new Incidents.Query(null, null, 100);

    private final Pool pool;
    private final Coverages coverages;
    private final Waiting waiting;

    /** Which of an agent's payments are asked for. */
    record Selection(
            boolean partial, boolean linesOnly, @Nullable Long before, int size) {}

    Reports(Pool pool, Coverages coverages, Waiting waiting) {
        this.pool = pool;
        this.coverages = coverages;
        this.waiting = waiting;
    }

    Report overview(Caller caller, long chainId) {
        return Moment.read(pool, client -> overview(client, caller, chainId));
    }

    Report of(Subject subject, Selection selection) {
        boolean tracked = waiting.keepTracked(subject);
        Coverage coverage = await(coverages.of(subject.agent(), subject.chainId()));
        Report.AgentScores report = Moment.read(pool, client -> agent(client, subject, coverage, selection));
        if (!report.scored() && !selection.partial()) {
            throw waiting.why(subject, coverage, tracked);
        }
        return report;
    }

    Page<Scores.WithdrawnScore> withdrawn(Subject subject, @Nullable UUID before, int size) {
        return new Scores(pool).withdrawn(subject, before, size);
    }

    private static Report overview(SqlClient client, Caller caller, long chainId) {
        var scores = new Scores(client);
        Row cursor = cursor(client, chainId);
        Long operator = caller.agentId() == null ? caller.operatorId() : null;
        return new Report.Overview(
                chainId,
                await(Rates.of(client, chainId, null)),
                scores.newestLines(chainId, null),
                operator == null
                        ? null
                        : new Report.OwnScores(
                                await(Rates.of(client, chainId, operator)), scores.newestLines(chainId, operator)),
                cursor.getLong("block"),
                Sql.time(cursor, "fresh_at"),
                Score.DEFINITION);
    }

    private static Report.AgentScores agent(SqlClient client, Subject subject, Coverage coverage, Selection selection) {
        Row cursor = cursor(client, subject.chainId());
        Optional<Row> standing = await(Sql.of("select * from watch.agent where subject = $1")
                .with(subject.key())
                .first(client, row -> row));
        boolean scored = coverage.complete()
                && standing.map(row -> row.getBoolean("scored")).orElse(false);
        Page<ScoredPayment> page =
                new Scores(client).of(subject, selection.linesOnly(), selection.before(), selection.size());
        return new Report.AgentScores(
                subject.chainId(),
                subject.reference(),
                standing.filter(row -> row.getValue("last_level") != null)
                        .map(row -> Columns.constant(row, "last_level", Score.Level.class))
                        .orElse(Score.Level.UNSCORED),
                scored,
                standing.map(Reports::counts).orElse(new Report.ScoreCounts(0, 0, 0, 0, 0)),
                standing.map(row -> Sql.nullable(row, "last_line_at", Sql::time))
                        .orElse(null),
                page.items(),
                page.nextCursor(),
                await(Incidents.of(client, subject, NEWEST_INCIDENTS)).items(),
                coverage,
                cursor.getLong("block"),
                Sql.time(cursor, "fresh_at"),
                Score.DEFINITION);
    }

    private static Row cursor(SqlClient client, long chainId) {
        return await(Sql.of("select block, fresh_at from watch.cursor where chain_id = $1")
                        .with(chainId)
                        .first(client, row -> row))
                .orElseThrow(
                        () -> Code.NOT_INDEXED_YET.because("the Watch has seen no block of this chain yet; ask again"));
    }

    private static Report.ScoreCounts counts(Row row) {
        return new Report.ScoreCounts(
                row.getLong("payments"),
                row.getLong("unscored"),
                row.getLong("notable"),
                row.getLong("major"),
                row.getLong("open_incidents"));
    }
}
