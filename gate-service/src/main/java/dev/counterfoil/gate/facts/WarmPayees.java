package dev.counterfoil.gate.facts;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.counterfoil.chain.Chain;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.gate.GateConfig;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One chain's payees: measured when first asked about, then refreshed ahead for as long as they are in use. */
final class WarmPayees {
    private static final Duration IN_USE = Duration.ofMinutes(5);
    private static final Duration STATE_REFRESH = Duration.ofSeconds(35);
    private static final Duration FLOWS_REFRESH_AHEAD = Duration.ofMinutes(1);
    private static final Duration LEAST_FREEZE_LAG = Duration.ofSeconds(10);

    private final Chain chain;
    private final Duration deadline;
    private final Duration freezeLag;
    private final Cache<Address, Dossier> dossiers;

    WarmPayees(Chain chain, GateConfig config) {
        this.chain = chain;
        this.deadline = config.deadline();
        Duration blocks = chain.profile().blockTime().multipliedBy(3);
        this.freezeLag = blocks.compareTo(LEAST_FREEZE_LAG) > 0 ? blocks : LEAST_FREEZE_LAG;
        this.dossiers = Caffeine.newBuilder()
                .maximumSize(config.warmPayees())
                .executor(Runnable::run)
                .build();
    }

    /**
     * Never fails, and answers by the deadline; a measurement that misses it goes on in the background.
     *
     * @param watchedUntil the time up to which a freeze would have been announced. Where that is not recent, a state is
     *     only trusted for as long as an announcement may normally take.
     */
    Uni<Snapshot> of(Address payee, Instant now, @Nullable Instant watchedUntil) {
        Instant lately = now.minus(freezeLag);
        Instant stateSince =
                watchedUntil != null && watchedUntil.isAfter(lately) ? now.minus(Dossier.STATE_LIFE) : lately;
        Dossier dossier = dossier(payee);
        Snapshot warm = dossier.current(now, stateSince);
        if (warm != null) {
            return Uni.createFrom().item(warm);
        }
        return Uni.createFrom()
                .completionStage(CompletableFuture.allOf(
                                dossier.needState(
                                        stateSince, () -> chain.payees().state(payee)),
                                dossier.needFlows(
                                        now, deadline, () -> chain.payees().flows(payee)))
                        .completeOnTimeout(null, deadline.toMillis(), TimeUnit.MILLISECONDS))
                .map(waited -> dossier.soFar(now, stateSince));
    }

    /** A dossier is made even for an unknown payee, in case a node that lags is asked about it next. */
    void freezeSeen(Address payee, long block) {
        dossier(payee).outdated(block);
    }

    void outdateAll() {
        dossiers.asMap().values().forEach(dossier -> dossier.outdated(0));
    }

    Uni<?> refreshStates() {
        Instant due = Instant.now().minus(STATE_REFRESH);
        return refresh(dossier -> dossier.stateReadBefore(due), chain.payees()::state, Dossier::refreshState);
    }

    Uni<?> refreshFlows() {
        Instant due = Instant.now().plus(FLOWS_REFRESH_AHEAD);
        return refresh(dossier -> dossier.flowsEndBefore(due), chain.payees()::flows, Dossier::refreshFlows);
    }

    private <T> Uni<?> refresh(
            Predicate<Dossier> due, Function<List<Address>, Uni<Map<Address, T>>> probe, BiConsumer<Dossier, T> file) {
        Instant since = Instant.now().minus(IN_USE);
        List<Address> payees = dossiers.asMap().entrySet().stream()
                .filter(entry -> entry.getValue().usedSince(since) && due.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        return payees.isEmpty()
                ? Uni.createFrom().voidItem()
                : probe.apply(payees)
                        .invoke(read -> read.forEach((payee, facts) -> file.accept(dossier(payee), facts)));
    }

    private Dossier dossier(Address payee) {
        return dossiers.get(payee, unused -> new Dossier());
    }
}
