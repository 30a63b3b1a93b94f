package dev.counterfoil.status.report;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.platform.worker.Worker;
import dev.counterfoil.status.figures.Panel;
import dev.counterfoil.status.figures.Section;
import dev.counterfoil.status.report.Status.Source;
import dev.counterfoil.status.report.Status.Sources;
import dev.counterfoil.status.snapshot.Fault;
import dev.counterfoil.status.snapshot.Gauge;
import dev.counterfoil.status.snapshot.Lane;
import dev.counterfoil.status.snapshot.Reading;
import dev.counterfoil.status.snapshot.Statements;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the last readings and answers from them. A visitor can bring a reading forward, but not past its pace. */
@Startup
@Singleton
class Board {
    /** While nobody looks, a gauge rests this many times as long. A new chain is still found at once. */
    private static final int IDLE_RESTS = 10;

    private static final Duration IDLE_TICK = Duration.ofSeconds(2);

    /** How long an answer may wait for the results of a run that an admin asked for. */
    private static final Duration AFTER_RUN = Duration.ofSeconds(2);

    private static final Duration SILENCE = Duration.ofSeconds(3);

    private final String workersSql = Statements.file("workers.sql");
    private final String changedSql = Statements.file("changed-verdicts.sql");

    /** Two lanes, so that no count can hold up the news that the node is down. */
    private final Lane lookUps;

    private final Lane counts;
    private final Gauge<List<WorkerStatus>> workers;
    private final Gauge<List<ChangedVerdict>> changed;
    private final Gauge<List<Long>> chains;
    private final Worker idling;

    /** By chain. While none is known, the one entry is for no chain, so that every figure is still listed. */
    private Map<Optional<Long>, List<Panel>> panels = Map.of();

    private volatile CompletableFuture<Void> afterRun = completedFuture(null);

    Board(Pool pool, Vertx vertx, Notifications notifications) {
        lookUps = new Lane("Status look-ups", pool, Duration.ofSeconds(2), 5);
        counts = new Lane("Status counts", pool, Duration.ofSeconds(60), 50);
        String chainsSql = Statements.file("chains.sql");
        chains = Gauge.start("chains", lookUps, client -> Statements.run(client, chainsSql, row -> row.getLong(0)));
        workers = Gauge.start("workers", lookUps, client -> Statements.run(client, workersSql, WorkerStatus::of));
        changed = Gauge.start("verdicts", counts, client -> Statements.run(client, changedSql, ChangedVerdict::of));
        idling = new Worker(vertx, "Reading the status", IDLE_TICK, () -> Uni.createFrom()
                .completionStage(onAll(gauge -> gauge.readIfRested(gauge.equals(chains) ? 1 : IDLE_RESTS))));
        idling.wake();
        notifications.on(
                Jobs.RAN,
                name -> afterRun = onAll(Gauge::readNow).completeOnTimeout(null, AFTER_RUN.toMillis(), MILLISECONDS));
    }

    Uni<Status> status() {
        return Uni.createFrom()
                .completionStage(() -> afterRun.thenCompose(shown -> onAll(gauge -> gauge.readIfRested(1))))
                .map(settled -> assemble());
    }

    /** Reads every gauge at once, and then those of any chain that has just been found. */
    private CompletableFuture<Void> onAll(Function<Gauge<?>, CompletableFuture<Void>> read) {
        CompletableFuture<Void> listed = read.apply(chains);
        List<Gauge<?>> before = gauges().toList();
        CompletableFuture<Void> known = allOf(before.stream(), read);
        return listed.thenCompose(done -> allOf(gauges().filter(gauge -> !before.contains(gauge)), read))
                .thenCompose(done -> known);
    }

    private static CompletableFuture<Void> allOf(
            Stream<Gauge<?>> gauges, Function<Gauge<?>, CompletableFuture<Void>> read) {
        return CompletableFuture.allOf(gauges.map(read).toArray(CompletableFuture<?>[]::new));
    }

    private Stream<Gauge<?>> gauges() {
        return Stream.concat(Stream.of(workers, changed), panels().stream().map(Panel::gauge));
    }

    private synchronized List<Panel> panels() {
        List<Long> known = Objects.requireNonNullElse(chains.last().value(), List.of());
        List<Optional<Long>> wanted = known.isEmpty()
                ? List.of(Optional.empty())
                : known.stream().map(Optional::of).toList();
        var kept = new HashMap<>(panels);
        kept.keySet().retainAll(wanted);
        wanted.forEach(chain -> kept.computeIfAbsent(chain, absent -> newPanels(chain.orElse(null))));
        panels = kept;
        return wanted.stream().map(kept::get).flatMap(List::stream).toList();
    }

    private List<Panel> newPanels(@Nullable Long chain) {
        return Arrays.stream(Section.values())
                .map(section -> new Panel(section, chain, section.isLookUp() ? lookUps : counts))
                .toList();
    }

    private Status assemble() {
        var figures =
                panels().stream().flatMap(panel -> panel.figures().stream()).toList();
        Reading<List<WorkerStatus>> working = workers.last();
        Reading<List<ChangedVerdict>> changes = changed.last();
        List<ChainFigures> byChain = ChainFigures.of(figures);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        return new Status(
                now,
                Diagnosis.of(faults(), working, byChain, now),
                figures,
                working.value(),
                changes.value(),
                Unknowns.of(byChain),
                new Sources(Source.of(workersSql, working), Source.of(changedSql, changes)));
    }

    /** The workers' record is read most often and waits on no count, so it tells whether the database is there. */
    private Set<Fault> faults() {
        if (workers.last().fault() == Fault.NO_ANSWER || workers.waiting().compareTo(SILENCE) > 0) {
            return EnumSet.of(Fault.NO_ANSWER);
        }
        var faults = EnumSet.noneOf(Fault.class);
        Stream.concat(Stream.of(chains), gauges())
                .map(gauge -> gauge.last().fault())
                .filter(fault -> fault != null && fault != Fault.NO_ANSWER)
                .forEach(faults::add);
        return faults;
    }

    void stop(@Observes ShutdownEvent event) {
        idling.close();
        lookUps.close();
        counts.close();
    }
}
