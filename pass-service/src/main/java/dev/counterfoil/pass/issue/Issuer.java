package dev.counterfoil.pass.issue;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.pass.Revocations;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.pass.keys.Keys;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Task;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps every covered agent's Pass current: issues, renews and revokes. */
@Singleton
public class Issuer implements Task {
    public static final String NAME = "pass";

    /** As many wallets as one call reads the freezes of. */
    private static final int PAGE = 400;

    /** After this a step begins no further page, so that a new change does not wait behind renewals. */
    private static final Duration STEP = Duration.ofSeconds(5);

    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);
    private static final Duration LONGEST_REST = Duration.ofSeconds(20);

    /** Sweeping takes a fiftieth of the time, until the longest rest is reached. */
    private static final int REST_PER_SWEEP = 50;

    private final Pool pool;
    private final List<Chain> chains;
    private final Keys keys;
    private final Examiner examiner;
    private Duration sweeping = Duration.ZERO;

    Issuer(Pool pool, Chains chains, Keys keys, Examiner examiner) {
        this.pool = pool;
        this.chains = chains.all();
        this.keys = keys;
        this.examiner = examiner;
    }

    @Override
    public Duty duty() {
        return new Duty("pass", NAME, 0, "Agent Pass", "at least every 20 seconds", Revocations.OLD_AFTER);
    }

    @Override
    public Duration rest() {
        return Collections.max(
                List.of(SHORTEST_REST, Collections.min(List.of(LONGEST_REST, sweeping.multipliedBy(REST_PER_SWEEP)))));
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        SigningKey key = keys.forSigning();
        Session.await(Sql.together(List.of(
                        Sql.of("""
                                insert into pass.enrolment (agent_id) select id from gate.agent a
                                where not exists (select from pass.enrolment where agent_id = a.id) on conflict do nothing"""),
                        Sql.of("delete from pass.issued where expires_at <= $1").with(Instant.now())))
                .run(pool));
        sweeping = Duration.ZERO;
        boolean more = false;
        for (Chain chain : chains) {
            more |= sweep(chain, key, demanded);
        }
        return new Step(key == null ? "Passes are issued in shadow, unsigned" : "Passes are issued and signed", more);
    }

    /** Whether more is due. */
    private boolean sweep(Chain chain, @Nullable SigningKey key, @Nullable Instant demanded) {
        long chainId = chain.profile().id();
        Instant now = Instant.now();
        Sources sources = Session.await(Sources.read(pool, chainId));
        List<Due> due = Session.await(Sweep.find(pool, chainId, sources, key != null, now, demanded));
        Instant swept = Instant.now();
        sweeping = sweeping.plus(Duration.between(now, swept));

        var round = new Examiner.Round(chain, sources, key, now, demanded);
        int done = 0;
        while (done < due.size() && Instant.now().isBefore(swept.plus(STEP))) {
            int end = Math.min(due.size(), done + PAGE);
            examiner.examine(round, due.subList(done, end));
            done = end;
        }
        boolean more = done < due.size() || done == Sweep.MOST;
        // Changed agents come first, so the first that was left tells whether any was.
        if (!more || !due.get(Math.min(done, due.size() - 1)).changed()) {
            Session.await(Sql.of(
                            "insert into pass.cursor values ($1, $2) on conflict (chain_id) do update set checked_at = $2")
                    .with(chainId, now)
                    .run(pool));
        }
        return more;
    }
}
