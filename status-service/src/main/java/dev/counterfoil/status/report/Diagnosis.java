package dev.counterfoil.status.report;

import static dev.counterfoil.status.report.Health.State.CATCHING_UP;
import static dev.counterfoil.status.report.Health.State.DEGRADED;

import dev.counterfoil.pages.Ages;
import dev.counterfoil.status.figures.Figure;
import dev.counterfoil.status.report.Health.Notice;
import dev.counterfoil.status.snapshot.Fault;
import dev.counterfoil.status.snapshot.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what is wrong from what was read, causes before their effects. */
final class Diagnosis {
    private static final String FOLLOWER = "index.follow";

    /** Several blocks on the slowest chain that is built in. A follower that runs from cron is allowed its period. */
    private static final Duration FRESH = Duration.ofSeconds(60);

    private final Instant now;
    private final List<Notice> notices = new ArrayList<>();

    private Diagnosis(Instant now) {
        this.now = now;
    }

    static Health of(Set<Fault> faults, Reading<List<WorkerStatus>> workers, List<ChainFigures> chains, Instant now) {
        var diagnosis = new Diagnosis(now);
        List<WorkerStatus> known = Objects.requireNonNullElse(workers.value(), List.of());
        faults.forEach(fault -> diagnosis.database(fault, workers));
        chains.forEach(chain -> diagnosis.index(chain, known));
        diagnosis.workers(known, chains.size() > 1);
        boolean unread = workers.at() == null
                || chains.stream().flatMap(chain -> chain.all().stream()).anyMatch(f -> f.measuredAt() == null);
        if (unread && faults.isEmpty()) {
            diagnosis.add(CATCHING_UP, "Some figures are being read for the first time.");
        }
        return Health.of(diagnosis.notices);
    }

    private void database(Fault fault, Reading<?> last) {
        if (fault != Fault.NO_ANSWER) {
            add(DEGRADED, "Some figures could not be read again: " + fault.words() + ".");
        } else if (last.at() == null) {
            add(DEGRADED, "The database is not answering, and nothing has been read from it yet.");
        } else {
            add(DEGRADED, "The database is not answering.");
            add(DEGRADED, "What is shown was read " + ago(last.at()) + " or earlier.");
        }
    }

    private void index(ChainFigures chain, List<WorkerStatus> workers) {
        WorkerStatus follower = workers.stream()
                .filter(worker -> worker.name().equals(FOLLOWER) && Objects.equals(worker.chain(), chain.chain()))
                .findFirst()
                .orElse(null);
        Figure block = chain.figure("index_block");
        Instant read = block.measuredAt();
        if (read == null) {
            return;
        }
        Instant fresh = chain.time("index_fresh_at").orElse(null);
        String standing = fresh == null
                ? "No block has been indexed yet."
                : "The index stands at block " + block.value() + ", current as of " + ago(fresh) + ".";
        if (follower != null && follower.state() == WorkerStatus.State.FAILING && !follower.isSilent(read)) {
            stalled(chain, "The node is down, or cannot be followed.", standing);
        } else if (follower != null && follower.overdue()) {
            stalled(chain, "The indexer is not following the chain.", standing);
        } else if (fresh == null) {
            add(CATCHING_UP, chain.say(standing));
        } else if (fresh.plus(allowance(follower)).isBefore(read)) {
            String cause = chain.nonZero("blocks_behind")
                    .map(behind -> "The indexer is " + Words.count(behind, "block") + " behind its node.")
                    .orElse("The node has shown no recent block.");
            stalled(chain, cause, standing);
        }
        completeness(chain);
    }

    private void stalled(ChainFigures chain, String cause, String standing) {
        add(DEGRADED, chain.say(cause));
        add(DEGRADED, chain.say(standing));
    }

    private static Duration allowance(@Nullable WorkerStatus follower) {
        Duration own = follower == null ? FRESH : follower.allowance();
        return own.compareTo(FRESH) > 0 ? own : FRESH;
    }

    private void completeness(ChainFigures chain) {
        chain.nonZero("population_gap")
                .map(gap -> "At the last check the index held " + Words.count(gap.abs(), "agent")
                        + (gap.signum() > 0 ? " fewer" : " more") + " than the registry counted.")
                .ifPresent(text -> add(DEGRADED, chain.say(text)));
        chain.nonZero("registry_gaps")
                .map(gaps -> "Registry events are missing from " + Words.count(gaps, "block range") + ".")
                .ifPresent(text -> add(DEGRADED, chain.say(text)));
        if (chain.is("registry_state", "backfilling")) {
            add(CATCHING_UP, chain.say("The registries' history is still being read."));
        }
    }

    /** A follower's troubles are told with its chain. */
    private void workers(List<WorkerStatus> workers, boolean severalChains) {
        workers.stream()
                .filter(worker -> worker.chain() == null || !worker.name().equals(FOLLOWER))
                .sorted(Comparator.comparing(WorkerStatus::state))
                .forEach(worker -> worker(worker, severalChains));
    }

    private void worker(WorkerStatus worker, boolean severalChains) {
        String who = (severalChains && worker.chain() != null ? "Chain " + worker.chain() + ": " : "") + "The worker “"
                + worker.label() + "”";
        Instant success = worker.lastSuccessAt();
        String since = success == null ? "It has never succeeded." : "It last succeeded " + ago(success) + ".";
        switch (worker.state()) {
            case NEVER_RUN -> add(worker.overdue() ? DEGRADED : CATCHING_UP, who + " has never run.");
            case FAILING -> add(DEGRADED, who + " is failing. " + since);
            case OVERDUE -> add(DEGRADED, who + " is overdue. " + since);
            case OK -> {}
        }
    }

    private String ago(Instant then) {
        return Ages.between(then, now) + " ago";
    }

    private void add(Health.State state, String text) {
        notices.add(new Notice(state, text));
    }
}
