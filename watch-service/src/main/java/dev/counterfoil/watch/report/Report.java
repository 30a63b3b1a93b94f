package dev.counterfoil.watch.report;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.watch.incidents.Incident;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What the Watch has found, through a block and as of the time at which the index was whole to that block. */
@Schema(
        name = "ScoreReport",
        oneOf = {Report.Overview.class, Report.AgentScores.class})
public sealed interface Report {
    /**
     * The public agents' rates and newest lines.
     *
     * @param own the same for the caller's enrolled agents; null unless it is an operator or an auditor
     */
    @RegisterForReflection(ignoreNested = false)
    record Overview(
            long chain,
            Rates rates,
            List<ScoredPayment> lines,
            @Nullable OwnScores own,
            long block,
            Instant measuredAt,
            String definition)
            implements Report {}

    /** An operator's own agents. */
    @RegisterForReflection
    record OwnScores(Rates rates, List<ScoredPayment> lines) {}

    /**
     * One agent.
     *
     * @param level of its newest payment; unscored if it has made none
     * @param scored false, under {@code partial=true}, if payments may be waiting for a score
     * @param lastLineAt the time of its newest notable or major payment
     * @param incidents the last opened, up to 100
     */
    @RegisterForReflection(ignoreNested = false)
    record AgentScores(
            long chain,
            String agent,
            Score.Level level,
            boolean scored,
            ScoreCounts counts,
            @Nullable Instant lastLineAt,
            List<ScoredPayment> payments,
            @Nullable String nextCursor,
            List<Incident> incidents,
            Coverage coverage,
            long block,
            Instant measuredAt,
            String definition)
            implements Report {}

    /** Of an agent's standing scores. Each is among the payments, and at one level. */
    @RegisterForReflection
    record ScoreCounts(long payments, long unscored, long notable, long major, long openIncidents) {}
}
