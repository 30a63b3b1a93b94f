package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Frontier;
import dev.counterfoil.core.log.Notary;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.Tree;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Task;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import dev.counterfoil.recorder.Step;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Numbers records into the tree, and signs and publishes its checkpoints. It never signs two views under one origin. */
@Singleton
public class Sequencer implements Task {
    static final String NAME = "ledger.sequence";

    private static final Logger LOG = Logger.getLogger(Sequencer.class);
    private static final int RECENT_HOLES = 64;
    private static final int ROUNDS_BETWEEN_ALL_HOLES = 40;

    private final Pool pool;
    private final LogConfig config;
    private final Notary notary;
    private final Tiles tiles;
    private final Numbering numbering;
    private final Recorders recorders;

    /** The tree that the last round signed. Kept only if that round ended well. */
    private @Nullable Signed signed;

    private long rounds;
    private boolean refusing;

    private record Signed(Frontier frontier, Note note) {}

    /** The tree goes on under a new name. Whoever knew the old one must be told, and this is the log's own notice. */
    @RegisterForReflection
    record NewOrigin(String origin, String formerOrigin, long size, Bytes32 root) {}

    Sequencer(Pool pool, LogConfig config, Notary notary, Tiles tiles, Recorders recorders) {
        this.pool = pool;
        this.config = config;
        this.notary = notary;
        this.tiles = tiles;
        this.numbering = new Numbering(pool);
        this.recorders = recorders;
    }

    /** Before anything is served, so that a database that is behind stops the process. */
    void start(@Observes @Priority(0) StartupEvent event) throws IOException {
        round(0);
    }

    @Override
    public Duty duty() {
        return new Duty("ledger", NAME, 0, "Sequencing the log", "four times a second", Duration.ofSeconds(30));
    }

    @Override
    public Duration rest() {
        return Duration.ofMillis(250);
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        try {
            boolean more = round(rounds++ % ROUNDS_BETWEEN_ALL_HOLES == 0 ? Integer.MAX_VALUE : RECENT_HOLES);
            refusing = false;
            return new Step("running", more);
        } catch (Refusal refusal) {
            if (!refusing) {
                LOG.error(refusal.getMessage());
            }
            refusing = true;
            throw Problem.Code.UNAVAILABLE.because(
                    "the database does not continue the last signed checkpoint, so nothing more is signed");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives whether more records are waiting. */
    private synchronized boolean round(int holes) throws IOException {
        Signed last = signed;
        signed = null;
        // Replicas take turns under the mark's lock, and each begins by reading what the one before left.
        try (Mark mark = Mark.open(config.folder(), notary.origin())) {
            Head head = Head.read(pool);
            Note marked = mark.read().orElse(null);
            boolean asLeft = last != null
                    && last.note().equals(marked)
                    && last.note().equals(head.published())
                    && last.frontier().root().equals(head.root());
            Frontier frontier = last != null && asLeft ? last.frontier() : resume(head, marked, mark.file());

            // Nothing has been written. From here on the tree only grows, in an order that the commit below fixes.
            List<Batch> waiting = numbering.waiting(holes);
            if (last != null && asLeft && waiting.isEmpty()) {
                signed = last;
                return false;
            } else if (!waiting.isEmpty()) {
                numbering.append(frontier, waiting);
            }

            // The tree is durable and unsigned. After a crash the next round finds it ahead of the mark, and signs it.
            Note note = notary.sign(frontier.size(), frontier.root());
            mark.write(note);

            // The signature is durable outside Postgres, and nobody has seen it. Whatever becomes of the database now,
            // no later round can sign a tree that does not continue this one.
            Session.await(Sql.of("update log.head set note = $1 where root = $2")
                    .with(note.signed(), frontier.root())
                    .run(pool));
            signed = new Signed(frontier, note);
            return Numbering.leavesMore(waiting);
        }
    }

    /** The database's tree, once it is shown to continue everything that this origin has signed. */
    private Frontier resume(Head head, @Nullable Note marked, Path file) {
        var tree = new Tree(head.size(), tiles::hashes);
        var now = new Checkpoint(notary.origin(), head.size(), head.root());
        Checkpoint last = marked == null ? null : ownCheckpoint(marked, file);
        if (last != null && last.size() > head.size()) {
            throw new Refusal("the database is behind the log: it has %d entries, and %s has signed %d"
                    .formatted(head.size(), notary.origin(), last.size()));
        }
        Frontier frontier = tree.frontier();
        if (!frontier.root().equals(head.root())) {
            throw Refusal.damaged("the database's entries do not give its own root");
        } else if (last != null && !now.continues(last, tree.consistency(last.size()))) {
            throw new Refusal("the database's tree does not continue the checkpoint in " + file);
        } else if (!notary.origin().equals(head.origin())) {
            adopt(head, last != null);
        } else if (head.published() != null && (last == null || last.size() < head.publishedSize())) {
            throw new Refusal(file + " is missing or older than the published checkpoint. Replicas must share that"
                    + " folder; if it was lost, copy the newest checkpoint that anyone holds to that file");
        }
        return frontier;
    }

    private Checkpoint ownCheckpoint(Note marked, Path file) {
        try {
            return Checkpoint.open(marked, notary.keys());
        } catch (Unproven foreign) {
            throw new Refusal(file + " is not a checkpoint under this log's key: " + foreign.getMessage());
        }
    }

    private void adopt(Head head, boolean hasSigned) {
        String former = head.origin();
        if (former != null && (hasSigned || !config.newOrigin())) {
            throw new Refusal("the database's log is " + former + ", and not " + notary.origin());
        }
        Sql rename = Sql.of("update log.head set origin = $1, note = null").with(notary.origin());
        if (former == null) {
            Session.await(rename.run(pool));
            return;
        }
        Recorder recorder = recorders.of("ledger");
        var notice = new Entry(
                recorder.newId(Instant.now()),
                new Entry.Kind("log.origin", 1),
                new Entry.Filing(null, "log", null),
                List.of(),
                new NewOrigin(notary.origin(), former, head.size(), head.root()));
        Session.await(recorder.edit(transaction -> rename.run(transaction).map(rows -> Outcome.of(rows, notice))));
        LOG.warnf("The log %s goes on as %s from entry %d", former, notary.origin(), head.size());
    }
}
