package dev.counterfoil.proxy.rules;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.proxy.RuleContext;
import dev.counterfoil.core.value.Json;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.roastedroot.quickjs4j.core.Builtins;
import io.roastedroot.quickjs4j.core.Engine;
import io.roastedroot.quickjs4j.core.HostFunction;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import run.endive.runtime.ByteArrayMemory;
import run.endive.runtime.Memory;
import run.endive.wasm.types.MemoryLimits;

/**
 * A thread with a JavaScript engine, compiled to WebAssembly, whose only way out is the function that hands it the next
 * question. It serves one operator, and ends when it is idle, overruns or has grown.
 */
final class Cell implements Runnable {
    static final int MOST_MEGABYTES = 32;
    static final Duration MOST_TIME = Duration.ofMillis(500);

    private static final Logger LOG = Logger.getLogger(Cell.class);
    private static final int PAGES_A_MEGABYTE = 16;

    /** Past this it is replaced, so that what earlier calls left behind cannot decide whether a later one has room. */
    private static final int WORN_MEGABYTES = 8;

    private static final long NANOS_A_BYTE = 1000;

    final Thread thread = new Thread(null, this, "rules", 8 << 20);

    private final String harness;
    private final Sandboxes.Desk desk;
    private final Map<String, Integer> scripts = new HashMap<>();
    private @Nullable Memory memory;
    private @Nullable Trial trial;

    /** Odd while a rule is running. */
    private final AtomicLong turn = new AtomicLong();

    private volatile long nanosAllowed;
    private volatile boolean overran;

    // The watchdog's own.
    private long turnSeen;
    private long cpuWhenSeen;

    /** As the script reads it. */
    @RegisterForReflection
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Question(
            int id,
            @Nullable String script,
            @Nullable Boolean partial,
            @Nullable RuleContext ctx) {}

    /** Unwinds the engine. */
    private static final class Leaving extends RuntimeException {}

    Cell(String harness, Sandboxes.Desk desk) {
        this.harness = harness;
        this.desk = desk;
        thread.setDaemon(true);
    }

    /**
     * Stops a rule that has had its time, and gives whether the same one was running at the last look. The time is the
     * thread's own, so a busy machine denies nothing.
     */
    boolean look() {
        long now = turn.get();
        long cpu = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
        if (now % 2 == 0 || now != turnSeen) {
            turnSeen = now;
            cpuWhenSeen = cpu;
            return false;
        } else if (cpu - cpuWhenSeen > nanosAllowed) {
            overran = true;
            thread.interrupt();
        }
        return true;
    }

    @Override
    public void run() {
        var next = new HostFunction("next", List.of(String.class, String.class), Question.class, this::next);
        try (Engine engine = Engine.builder()
                .withObjectMapper(Json.MAPPER)
                .withMemoryFactory(this::bounded)
                .addBuiltins(Builtins.builder("host").add(next).build())
                .build()) {
            engine.exec(engine.compile(harness));
        } catch (Leaving asked) {
            LOG.trace("A sandbox ended");
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            LOG.debug("A sandbox failed", failure);
        } finally {
            leave();
        }
    }

    private void leave() {
        boolean running = turn.get() % 2 == 1;
        if (trial != null && running) {
            trial.answer(Finding.Result.ERROR, overran ? "it ran for too long" : "it ran out of memory or stack");
        }
        desk.left(this, trial);
    }

    private Memory bounded(MemoryLimits wanted) {
        memory = new ByteArrayMemory(new MemoryLimits(wanted.initialPages(), MOST_MEGABYTES * PAGES_A_MEGABYTE));
        return memory;
    }

    /** Takes the answer to the last question, and waits for another. */
    private Object next(List<Object> answer) {
        if (trial != null) {
            var result = Finding.Result.valueOf(((String) answer.get(0)).toUpperCase(Locale.ROOT));
            trial.answer(
                    result,
                    answer.get(1) == null ? null : ((String) answer.get(1)).replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}]", " "));
            turn.incrementAndGet();
        }
        if (overran || Objects.requireNonNull(memory).pages() > WORN_MEGABYTES * PAGES_A_MEGABYTE) {
            throw new Leaving();
        } else if (trial == null || !trial.open()) {
            Trial finished = trial;
            trial = null;
            trial = desk.exchange(finished);
            if (trial == null) {
                throw new Leaving();
            }
        }
        return ask(trial);
    }

    private Question ask(Trial asked) {
        Trial.Question question = asked.question();
        String script = question.rule().source().script();
        boolean known = scripts.containsKey(script);
        int id = scripts.computeIfAbsent(script, first -> scripts.size());
        nanosAllowed = MOST_TIME.toNanos() + NANOS_A_BYTE * asked.bytes;
        turn.incrementAndGet();
        return new Question(id, known ? null : script, asked.partial ? true : null, question.context());
    }
}
