package dev.counterfoil.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.decision.Admission;
import dev.counterfoil.core.decision.AdmissionRules;
import dev.counterfoil.core.decision.ChainReader;
import dev.counterfoil.core.decision.Closing;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.InvalidInput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A chain of decisions in a local JSON Lines file, which needs no server. Any number of threads and processes may share
 * one: each entry is appended under a lock on the file, and is on disk before the call returns.
 *
 * <pre>{@code
 * var decision = Decision.send("refund-17", RiskBand.UNDER_100).risking(Usd.parse("42"), true);
 * DecisionLog.fromEnvironment().gate(decision, () -> refund(17));
 * }</pre>
 */
public record DecisionLog(Path file) {
    /** A file lock belongs to the whole process, and closing any channel on the file drops it. So threads take turns here. */
    private static final Object PROCESS = new Object();

    /** What is done once its decision is on disk. */
    public interface Action<E extends Exception> {
        /** Gives what shows that it was done, such as a transaction's hash. */
        String run() throws E;
    }

    /** The file that DECISION_GATE_LOG_PATH names, or else {@code decision_gate.log.jsonl}. */
    public static DecisionLog fromEnvironment() {
        String named = Objects.requireNonNullElse(System.getenv("DECISION_GATE_LOG_PATH"), "");
        return new DecisionLog(Path.of(named.isEmpty() ? "decision_gate.log.jsonl" : named));
    }

    /**
     * Commits the decision and, only for a SEND, runs the action and appends its outcome. If the decision cannot be
     * written this throws, and the action has not run. If only the outcome cannot, it throws {@link Unclosed}.
     *
     * @return what the action gave; empty if it was not run
     */
    public <E extends Exception> Optional<String> gate(Decision decision, Action<E> action) throws IOException, E {
        if (decision.claim() != null) {
            throw new InvalidInput("a decision with a claim needs the proposal that is to be held against it");
        }
        Link entry = commit(decision);
        return entry.isSend() ? Optional.of(run(entry, action)) : Optional.empty();
    }

    /** The same, but the action runs only if the proposal is within the decision's claim. That check is our own word. */
    public <E extends Exception> Optional<String> gate(Decision decision, Proposal proposal, Action<E> action)
            throws IOException, E {
        Link entry = commit(decision);
        if (!entry.isSend()) {
            return Optional.empty();
        }
        Optional<String> objection = objection(entry, decision, proposal);
        if (objection.isPresent()) {
            closeOwn(entry, new Closing("not run", Closing.Status.FAILED, objection.get()));
            return Optional.empty();
        }
        return Optional.of(run(entry, action));
    }

    /** Why the proposal is not within the committed claim, if it is not. */
    public static Optional<String> objection(Link entry, Decision decision, Proposal proposal) {
        Admission admission =
                Admission.of(entry, proposal, AdmissionRules.NONE.vouch(null, decision.claim(), false), Instant.now());
        return admission.verdict() == Admission.Verdict.PASS ? Optional.empty() : Optional.of(admission.objections());
    }

    public Link commit(Decision decision) throws IOException {
        return append(decision.fields(), channel -> {});
    }

    /** Appends an outcome to an earlier decision, such as that it was walked back. It reads the whole log to check that it may. */
    public Link close(String decisionHash, Closing closing) throws IOException {
        return append(closing.fields(decisionHash), channel -> follow(channel, link -> {})
                .objection(decisionHash, closing.status())
                .ifPresent(why -> {
                    throw new InvalidInput(why);
                }));
    }

    /** Appends the first outcome of a SEND that the caller has just committed, which needs no search of the log. */
    public Link closeOwn(Link send, Closing closing) throws IOException {
        return append(closing.fields(send.hash()), channel -> {});
    }

    /** Checks the whole chain, showing each entry. Throws {@link Unproven} with the line and cause of a break. */
    public ChainReader read(Consumer<Link> each) throws IOException {
        synchronized (PROCESS) {
            try (var channel = FileChannel.open(file)) {
                // A pipe cannot be locked, and nobody appends to one.
                if (Files.isRegularFile(file)) {
                    channel.lock(0, Long.MAX_VALUE, true);
                }
                return follow(channel, each);
            }
        }
    }

    /** The action ran, and its outcome could not be appended. It must not be run again for that. */
    public static final class Unclosed extends RuntimeException {
        Unclosed(String outcomeRef, Exception cause) {
            super("the action ran and gave " + outcomeRef + ", but its outcome is not in the log", cause);
        }
    }

    private <E extends Exception> String run(Link entry, Action<E> action) throws E {
        String outcomeRef;
        try {
            outcomeRef = action.run();
        } catch (Exception failure) {
            try {
                closeOwn(entry, new Closing(failure.getClass().getName(), Closing.Status.FAILED, null));
            } catch (IOException | Unproven unwritten) {
                failure.addSuppressed(unwritten);
            }
            throw failure;
        }
        try {
            closeOwn(entry, new Closing(outcomeRef, Closing.Status.DONE, null));
        } catch (IOException | Unproven | InvalidInput unwritten) {
            throw new Unclosed(outcomeRef, unwritten);
        }
        return outcomeRef;
    }

    private interface Precondition {
        void check(FileChannel channel) throws IOException;
    }

    private Link append(ObjectNode fields, Precondition precondition) throws IOException {
        synchronized (PROCESS) {
            try (var channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                if (!Files.isRegularFile(file)) {
                    throw new IOException(file + " is not a file, so nothing would be kept");
                }
                channel.lock();
                precondition.check(channel);
                long end = channel.size();
                Tail tail = Tail.of(channel, file);
                Link link = Link.after(tail.hash(), Instant.now(), fields);
                write(
                        channel,
                        end,
                        tail.endsLine() ? link.line() : ("\n" + new String(link.line(), UTF_8)).getBytes(UTF_8));
                if (tail.hash().equals(Link.GENESIS)) {
                    try (var folder = FileChannel.open(
                            Objects.requireNonNull(file.toRealPath().getParent()))) {
                        folder.force(true);
                    }
                }
                return link;
            }
        }
    }

    /** A write that fails, as on a full disk, is taken back, so that it leaves no torn line. */
    private static void write(FileChannel channel, long end, byte[] line) throws IOException {
        try {
            for (var rest = ByteBuffer.wrap(line); rest.hasRemaining(); ) {
                channel.write(rest, end + rest.position());
            }
            channel.force(true);
        } catch (IOException failure) {
            channel.truncate(end);
            throw failure;
        }
    }

    /** Only a line feed ends a line, and lines stay bytes, so that what is judged is what was written. */
    private static ChainReader follow(FileChannel channel, Consumer<Link> each) throws IOException {
        var reader = new ChainReader();
        var line = new ByteArrayOutputStream();
        var chunk = ByteBuffer.allocate(1 << 16);
        while (channel.read(chunk.clear()) >= 0) {
            int start = 0;
            for (int at = 0; at < chunk.position(); at++) {
                if (chunk.get(at) == '\n') {
                    line.write(chunk.array(), start, at - start);
                    reader.read(line.toByteArray()).ifPresent(each);
                    line.reset();
                    start = at + 1;
                }
            }
            line.write(chunk.array(), start, chunk.position() - start);
            if (line.size() > Link.LONGEST_LINE) {
                throw new InvalidInput("a line is longer than " + (Link.LONGEST_LINE >> 20) + " MB");
            }
        }
        reader.read(line.toByteArray()).ifPresent(each);
        return reader;
    }
}
