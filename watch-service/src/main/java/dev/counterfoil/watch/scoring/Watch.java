package dev.counterfoil.watch.scoring;

import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Covered;
import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.platform.worker.Task;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Scores each covered agent's payments: soon after the index has them, and in a sweep over all agents. */
@Singleton
public class Watch implements Task {
    public static final String NAME = "score";

    /** An idle step only tells readers that the Watch is still there. */
    private static final Duration REST = Duration.ofSeconds(10);

    private final Map<Long, ChainWatch> watches = new LinkedHashMap<>();
    private final Jobs jobs;

    Watch(Chains chains, Pool pool, Covered covered, Rounds rounds, Jobs jobs, Notifications notifications) {
        this.jobs = jobs;
        chains.all().forEach(chain -> watches.put(chain.profile().id(), new ChainWatch(chain, pool, covered, rounds)));
        listen(notifications);
    }

    @Inject
    void measure(MeterRegistry metrics) {
        watches.forEach((chainId, watch) -> Gauge.builder("counterfoil.watch.lag.seconds", watch::lagSeconds)
                .description("How long ago every payment was last known to be scored")
                .tag("chain", chainId.toString())
                .register(metrics));
    }

    private void listen(Notifications notifications) {
        notifications.on(Topics.TRANSFERS, key -> hint(key, (hints, wallet) -> hints.wallet(new Address(wallet))));
        notifications.on(
                Topics.COVERAGE,
                key -> hint(key, (hints, what) -> {
                    if (Address.isWellFormed(what)) {
                        hints.wallet(new Address(what));
                    } else {
                        hints.everyone();
                    }
                }));
        notifications.on(
                Topics.RANK,
                key -> hint(
                        key,
                        (hints, token) -> hints.agent(Subject.tokenKey(Topics.chain(key), new BigInteger(token)))));
        notifications.on(Topics.AGENT, id -> {
            watches.forEach((chainId, watch) -> watch.hints.agent(Subject.enrolledKey(chainId, Long.parseLong(id))));
            jobs.wake(NAME);
        });
        notifications.on(Topics.REORG, chain -> jobs.wake(NAME));
        notifications.onGap(() -> {
            watches.values().forEach(watch -> watch.hints.everyone());
            jobs.wake(NAME);
        });
    }

    private void hint(String key, BiConsumer<Hints, String> note) {
        ChainWatch watch = watches.get(Topics.chain(key));
        if (watch != null) {
            note.accept(watch.hints, Topics.afterChain(key));
            jobs.wake(NAME);
        }
    }

    /** Has an agent looked at soon. It does not block. */
    public void lookAt(Subject subject) {
        hint(subject.key(), (hints, rest) -> hints.agent(subject.key()));
    }

    @Override
    public Duty duty() {
        return new Duty(
                "watch", NAME, 0, "The Watch", "as payments are indexed, and every 5 minutes", Duration.ofMinutes(10));
    }

    @Override
    public Duration rest() {
        return REST;
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        boolean more = false;
        for (ChainWatch watch : watches.values()) {
            more |= watch.step(demanded);
        }
        return new Step(watches.values().stream().map(ChainWatch::progress).collect(Collectors.joining(" ")), more);
    }
}
