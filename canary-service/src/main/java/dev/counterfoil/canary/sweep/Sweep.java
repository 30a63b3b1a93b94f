package dev.counterfoil.canary.sweep;

import dev.counterfoil.canary.CanaryConfig;
import dev.counterfoil.canary.fires.Fires;
import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Task;
import dev.counterfoil.recorder.Step;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares every canary's address with its baseline, on every chain. What it publishes is the same for any number. */
@Singleton
public class Sweep implements Task {
    public static final String NAME = "canary.sweep";

    private static final String NOTE = """
            insert into canary.sweep as s values ($1, $2, $3)
            on conflict (chain_id) do update set began_at = coalesce(excluded.began_at, s.began_at), trouble = excluded.trouble""";

    private final Pool pool;
    private final Fires fires;
    private final Chains chains;
    private final Duration interval;

    Sweep(Pool pool, Fires fires, Chains chains, CanaryConfig config) {
        this.pool = pool;
        this.fires = fires;
        this.chains = chains;
        this.interval = config.interval();
    }

    /** How old a check may be before it no longer counts as one. */
    public Duration patience() {
        return interval.multipliedBy(2).plusMinutes(1);
    }

    @Override
    public Duty duty() {
        return new Duty(
                Fires.WRITER, NAME, 0, "Canary sweep", "every " + interval.toSeconds() + " seconds", patience());
    }

    @Override
    public Duration rest() {
        return interval;
    }

    /** A chain that was swept lately, by another replica or before another chain failed, is left for the next turn. */
    @Override
    public Step step(@Nullable Instant demanded) {
        Instant lately = demanded != null ? demanded : Instant.now().minus(interval.dividedBy(4));
        List<Long> done =
                Session.await(Sql.of("select chain_id from canary.sweep where began_at >= $1 and trouble is null")
                        .with(lately)
                        .list(pool, row -> row.getLong(0)));
        var unread = new ArrayList<String>();
        boolean more = false;
        for (Chain chain : chains.all()) {
            if (!done.contains(chain.profile().id())) {
                Instant began = Instant.now();
                try {
                    boolean whole = new Round(pool, fires, chain).run();
                    note(chain, whole ? began : null, null);
                    more |= !whole;
                } catch (RpcFailure | Problem failure) {
                    note(chain, null, failure.getMessage());
                    unread.add(chain.profile().name());
                }
            }
        }
        if (!unread.isEmpty()) {
            throw Code.UNAVAILABLE.because(
                    "canaries are not checked on " + String.join(", ", unread) + ", which could not be read");
        }
        return new Step("Every chain was read.", more);
    }

    private void note(Chain chain, @Nullable Instant began, @Nullable String trouble) {
        Session.await(Sql.of(NOTE).with(chain.profile().id(), began, trouble).run(pool));
    }
}
