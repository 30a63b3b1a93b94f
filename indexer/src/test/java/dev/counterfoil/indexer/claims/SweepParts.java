package dev.counterfoil.indexer.claims;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.claims.Content;
import dev.counterfoil.core.claims.Ladder;
import dev.counterfoil.core.claims.OpenClaim;
import dev.counterfoil.core.claims.Rating;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Document;
import dev.counterfoil.devnet.Feedback;
import dev.counterfoil.indexer.store.Horizon;
import dev.counterfoil.platform.database.DatabaseConfig;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.platform.worker.WorkConfig;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/** The sweep's own parts, put together a second time: as another replica, or before another node. */
@Singleton
public class SweepParts {
    @Inject
    Chains chains;

    @Inject
    Pool pool;

    @Inject
    Intake intake;

    @Inject
    Agenda agenda;

    @Inject
    Checker checker;

    @Inject
    Verdicts verdicts;

    @Inject
    Shift shift;

    @Inject
    Grounding grounding;

    @Inject
    Vertx vertx;

    @Inject
    DatabaseConfig database;

    @Inject
    Notifications notifications;

    @Inject
    Jobs jobs;

    @Inject
    SweepSession ownSession;

    /** The verdict on a document if these were the feedback's chain and the chain that it names. Nothing is recorded. */
    public Verdict judge(Feedback feedback, Object document, Chain home, Chain paying) {
        BigInteger agent = BigInteger.valueOf(feedback.agentId());
        var client = feedback.client().address();
        var origin = new Claim.Origin(
                Devnet.CHAIN_ID,
                agent,
                client,
                BigInteger.valueOf(feedback.index()),
                feedback.given().hash(),
                feedback.given().block(),
                0);
        var none = Document.NONE.hash();
        var claim = new Claim(new Claim.Ticket(none, 0, 0, false), origin, origin.block(), none, null);
        var open = (OpenClaim) Ladder.read(
                new Rating(Devnet.CHAIN_ID, Devnet.IDENTITY, agent, client, none),
                new Content(Json.write(document), Content.Source.INLINE, Map.of()));
        return new PaymentCheck(new Absence(chains, pool), grounding)
                .check(new Inquiry(claim, Instant.now(), open, home, paying))
                .verdict();
    }

    /** Sweeps until nothing is due, without even the task's lock, as a replica would that has lost it unawares. */
    public void sweepAsAnotherReplica() {
        var session = new SweepSession(vertx, database);
        var crew = new Crew(shift, session);
        var sweep = new ClaimSweep(chains, intake, agenda, crew, notifications, jobs);
        try {
            while (sweep.step(null).more()) {
                jobs.wake(ClaimSweep.NAME);
            }
        } finally {
            crew.stop(new ShutdownEvent());
            session.close();
        }
    }

    /** Counts the claims of a lane that are due for a run from cron which starts now. */
    public IntSupplier dueForCron(String lane) {
        WorkConfig once = new SmallRyeConfigBuilder()
                .withMapping(WorkConfig.class)
                .withDefaultValue("counterfoil.work.once", "true")
                .withDefaultValue("counterfoil.work.cron-period", "PT1H")
                .build()
                .getConfigMapping(WorkConfig.class);
        var cron = new Agenda(pool, ownSession, new Horizon(once));
        return () -> cron.due(lane, 100).size();
    }

    /** Checks a lane's due claims, and commits the same checks twice. Gives how many each commit kept. */
    public List<Integer> commitTwice(String lane) {
        List<Result.Checked> checks = agenda.due(lane, 100).stream()
                .map(due -> (Result.Checked) checker.check(Lanes.INLINE, due.claim()))
                .toList();
        return List.of(verdicts.commit(checks), verdicts.commit(checks));
    }
}
