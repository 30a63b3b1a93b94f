package dev.counterfoil.watch.scoring;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.index.Scope;
import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Trails.Tip;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import dev.counterfoil.watch.standing.Standings;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.CompositeException;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A round scores what is due of some agents, as far as it has room, and marks the rest as behind. */
@Singleton
class Rounds {
    static final int MOST_AGENTS = 200;

    /** One round scores while Postgres works for the other. */
    private static final int AT_ONCE = 2;

    private final Pool pool;
    private final Recorder recorder;
    private final MeterRegistry metrics;

    /** The index was rewound or rebuilt during a step. The next step takes account of that first. */
    static final class Rewound extends RuntimeException {}

    Rounds(Pool pool, Recorders recorders, MeterRegistry metrics) {
        this.pool = pool;
        this.recorder = recorders.of("watch");
        this.metrics = metrics;
    }

    /** Gives each agent one round, and blocks until all are durable or have failed. */
    void run(Chain chain, Tip followed, List<Subject> subjects) {
        try {
            Multi.createFrom()
                    .iterable(pages(subjects))
                    .onItem()
                    .transformToUni(page -> Uni.createFrom()
                            .voidItem()
                            .invoke(() -> round(chain, followed, page))
                            .runSubscriptionOn(Infrastructure.getDefaultWorkerPool()))
                    .collectFailures()
                    .merge(AT_ONCE)
                    .collect()
                    .last()
                    .await()
                    .indefinitely();
        } catch (CompositeException several) {
            throw several.getCauses().get(0) instanceof RuntimeException first ? first : several;
        }
    }

    /** Each agent is in one page, and each page of one scope. */
    private static List<List<Subject>> pages(List<Subject> subjects) {
        Map<String, Subject> distinct = new LinkedHashMap<>();
        subjects.forEach(subject -> distinct.put(subject.key(), subject));
        List<List<Subject>> pages = new ArrayList<>();
        for (Scope scope : Scope.values()) {
            List<Subject> all = distinct.values().stream()
                    .filter(subject -> subject.scope() == scope)
                    .toList();
            for (int from = 0; from < all.size(); from += MOST_AGENTS) {
                pages.add(all.subList(from, Math.min(all.size(), from + MOST_AGENTS)));
            }
        }
        return pages;
    }

    private void round(Chain chain, Tip followed, List<Subject> subjects) {
        Snapshot snapshot = Snapshot.take(pool, followed, subjects);
        if (snapshot.stretches().isEmpty() && snapshot.waiting().isEmpty()) {
            return;
        }
        List<Replay> replays = replay(chain, snapshot);
        var postings = new Postings(recorder, replays);
        // Records, scores, incidents, alerts and marks commit together: a crash before that leaves the same work due,
        // and one after it leaves none. Should two replicas ever get here with the same payment, a key refuses one.
        await(recorder.edit(transaction -> postings.addScores(transaction)
                .chain(() -> Standings.change(transaction, chain.profile().id(), postings.writes(snapshot)))
                .replaceWith(new Outcome<>(true, postings.records()))));
        if (subjects.get(0).scope() == Scope.PUBLIC) {
            count(chain, replays);
        }
    }

    /** A first run shows which facts are worth asking the node for, and only the agents with such a payment run twice. */
    private List<Replay> replay(Chain chain, Snapshot snapshot) {
        List<Replay> first = snapshot.stretches().stream()
                .map(stretch -> new Replay(stretch, snapshot.tip().freshAt()))
                .toList();
        List<Transfer> doubtful =
                first.stream().flatMap(replay -> replay.doubtful.stream()).toList();
        if (doubtful.isEmpty()) {
            return first;
        }
        Facts facts = Facts.read(chain, pool, snapshot.tip(), doubtful);
        return first.stream()
                .map(replay -> replay.doubtful.isEmpty() ? replay : replay.knowing(facts))
                .toList();
    }

    private void count(Chain chain, List<Replay> replays) {
        String chainId = Long.toString(chain.profile().id());
        replays.stream()
                .flatMap(replay -> replay.given.stream())
                .collect(Collectors.groupingBy(given -> given.score().level(), Collectors.counting()))
                .forEach((level, scores) -> metrics.counter(
                                "counterfoil.watch.public.scores",
                                "chain",
                                chainId,
                                "level",
                                level.name().toLowerCase(Locale.ROOT))
                        .increment(scores.doubleValue()));
    }
}
