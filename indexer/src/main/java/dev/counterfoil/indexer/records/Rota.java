package dev.counterfoil.indexer.records;

import dev.counterfoil.core.record.Observation;
import dev.counterfoil.core.record.ProbeState;
import dev.counterfoil.indexer.records.Probes.Turn;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Goes from host to host, giving each one turn at a time, so that neither a slow nor a large one holds up the rest. */
final class Rota {
    private static final Logger LOG = Logger.getLogger(Rota.class);

    private final Probes probes;
    private final Asker asker;
    private final int mostAtOnce;

    /** With how many turns each has under way. */
    private final Map<String, Integer> busy = new HashMap<>();

    private final BlockingQueue<Turn> ended = new LinkedBlockingQueue<>();
    private String lastHost;

    Rota(Probes probes, Asker asker, int mostAtOnce, String lastHost) {
        this.probes = probes;
        this.asker = asker;
        this.mostAtOnce = mostAtOnce;
        this.lastHost = lastHost;
    }

    /** Where the next rota should go on from. */
    String lastHost() {
        return lastHost;
    }

    boolean isBusy() {
        return !busy.isEmpty();
    }

    /** Starts as many turns as there is room for. */
    void fill() {
        if (busy.size() == mostAtOnce || !probes.anyDue()) {
            return;
        }
        boolean fromTheTop = lastHost.isEmpty();
        startNext();
        if (!fromTheTop && busy.size() < mostAtOnce) {
            lastHost = "";
            startNext();
        }
    }

    private void startNext() {
        for (Target target : probes.next(lastHost, busy.keySet(), mostAtOnce - busy.size())) {
            lastHost = target.host();
            busy.merge(target.host(), 1, Integer::sum);
            Uni.createFrom()
                    .deferred(() -> target.wanted()
                            ? asker.ask(target)
                            : Uni.createFrom().item(Seen.NOT_ASKED))
                    .onFailure()
                    .recoverWithItem(Rota::ourFault)
                    .subscribe()
                    .with(seen -> ended.add(new Turn(target, seen, Instant.now())));
        }
    }

    /** It still counts as the target's turn, or one URI could stop the round for good. */
    private static Seen ourFault(Throwable failure) {
        LOG.error("A record probe failed", failure);
        return Seen.of(Observation.of(ProbeState.UNKNOWN, "the probe failed; the service's log has the cause"));
    }

    /** Waits at most this long for a turn to end, stores all that have, and gives their number. */
    int collect(Duration patience) {
        List<Turn> turns = new ArrayList<>();
        try {
            Turn first = isBusy() ? ended.poll(patience.toMillis(), TimeUnit.MILLISECONDS) : null;
            if (first == null) {
                return 0;
            }
            turns.add(first);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the service is stopping");
        }
        ended.drainTo(turns);
        probes.store(turns);
        turns.forEach(turn -> busy.computeIfPresent(turn.target().host(), (host, open) -> open == 1 ? null : open - 1));
        return turns.size();
    }
}
