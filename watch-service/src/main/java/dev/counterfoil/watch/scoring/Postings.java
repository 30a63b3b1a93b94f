package dev.counterfoil.watch.scoring;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Binding;
import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Alert;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.watch.incidents.Opening;
import dev.counterfoil.watch.standing.Sheet;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;

/** Turns a round's findings into records, and into the rows that point to them. */
@RegisterForReflection(targets = Postings.Withdrawal.class)
final class Postings {
    private static final Entry.Kind WITHDRAWAL = new Entry.Kind("watch.withdrawal", 1);

    private final Recorder recorder;
    private final List<Replay> replays;
    private final Instant now = Instant.now();
    private final List<Entry> records = new ArrayList<>();
    private final List<ScoreTables.Added> added = new ArrayList<>();
    private final List<ScoreTables.Removed> removed = new ArrayList<>();
    private final List<Opening.Filed> incidents = new ArrayList<>();
    private final List<Alert> alerts = new ArrayList<>();

    /**
     * The record of a score's withdrawal.
     *
     * @param scoredIn the record that holds the score
     * @param incidents the kinds of those that are withdrawn with it
     */
    record Withdrawal(
            long chainId,
            String agent,
            Bytes32 txHash,
            long block,
            UUID scoredIn,
            Score.Level level,
            Replay.Cause cause,
            List<Harm.Kind> incidents) {}

    Postings(Recorder recorder, List<Replay> replays) {
        this.recorder = recorder;
        this.replays = replays;
        for (Replay replay : replays) {
            replay.withdrawn.forEach(gone -> withdraw(replay.stretch.subject(), gone));
            replay.opened.forEach(late -> open(replay.stretch, late.transfer(), late.harm()));
            for (int from = 0; from < replay.given.size(); from += Sheet.MOST_PAYMENTS) {
                give(
                        replay.stretch,
                        replay.given.subList(from, Math.min(replay.given.size(), from + Sheet.MOST_PAYMENTS)));
            }
        }
    }

    List<Entry> records() {
        return records;
    }

    /** The bulk of the work, which needs no lock. */
    Uni<?> addScores(SqlClient transaction) {
        return ScoreTables.scores(added).run(transaction);
    }

    /** The other writes, in the order in which they must be made. */
    List<Sql> writes(Snapshot snapshot) {
        List<Sql> writes = new ArrayList<>(ScoreTables.withdrawing(removed, now));
        writes.addAll(ScoreTables.linesAmong(added));
        if (!incidents.isEmpty()) {
            writes.add(Opening.inserting(incidents, now));
        }
        if (!alerts.isEmpty()) {
            writes.add(Alert.inserting(alerts));
        }
        writes.addAll(AgentTables.writing(snapshot, replays));
        return writes;
    }

    private void withdraw(Subject subject, Replay.Withdrawn gone) {
        Stored score = gone.score();
        var withdrawal = new Withdrawal(
                subject.chainId(),
                subject.reference(),
                score.txHash(),
                Binding.blockOf(score.position()),
                score.record(),
                score.level(),
                gone.cause(),
                gone.harms());
        removed.add(new ScoreTables.Removed(subject.key(), gone, record(subject, WITHDRAWAL, withdrawal)));
    }

    private void give(Stretch stretch, List<Replay.Given> scores) {
        Subject subject = stretch.subject();
        List<Sheet.Scored> payments = scores.stream()
                .map(given -> Sheet.Scored.of(given.transfer(), given.score()))
                .toList();
        UUID sheet = record(
                subject,
                Sheet.KIND,
                new Sheet(
                        Score.DEFINITION,
                        subject.chainId(),
                        subject.reference(),
                        stretch.mark().historySince(),
                        payments));
        String key = subject.key();
        for (Replay.Given given : scores) {
            added.add(new ScoreTables.Added(key, stretch, given, sheet));
            if (given.score().level() == Score.Level.MAJOR) {
                String reasons = given.score().reasons().stream()
                        .map(Score.Reason::detail)
                        .collect(Collectors.joining("; "));
                alert(
                        stretch,
                        "major_line",
                        given.transfer(),
                        sheet,
                        "scored " + given.score().score() + ", a major line: " + reasons);
            }
            given.opens().forEach(harm -> open(stretch, given.transfer(), harm));
        }
    }

    private void open(Stretch stretch, Transfer payment, Harm harm) {
        Opening opening =
                Opening.of(stretch.subject(), payment, harm, stretch.mark().historySince());
        UUID id = record(stretch.subject(), Opening.KIND, opening);
        incidents.add(new Opening.Filed(id, stretch.subject(), opening));
        String kind = "incident." + harm.kind().name().toLowerCase(Locale.ROOT);
        alert(stretch, kind, payment, id, "opened an incident: " + harm.detail());
    }

    /** The event leaves the position out, so that a payment which a reorg only moved is not told twice. */
    private void alert(Stretch stretch, String kind, Transfer payment, UUID record, String what) {
        if (stretch.mark().isNews(payment.time())) {
            Subject subject = stretch.subject();
            alerts.add(new Alert(
                    kind,
                    subject.key() + ":" + payment.txHash() + ":" + payment.counterparty(),
                    subject.operatorId(),
                    subject.chainId(),
                    subject.key(),
                    record,
                    payment.time(),
                    "Agent %s paid %s in transaction %s on chain %d, which %s."
                            .formatted(
                                    subject.reference(),
                                    payment.counterparty(),
                                    payment.txHash(),
                                    subject.chainId(),
                                    what),
                    null));
        }
    }

    private UUID record(Subject subject, Entry.Kind kind, Object content) {
        UUID id = recorder.newId(now);
        records.add(
                new Entry(id, kind, new Entry.Filing(subject.operatorId(), subject.key(), null), List.of(), content));
        return id;
    }
}
