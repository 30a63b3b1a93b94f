package dev.counterfoil.cli.serve;

import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.database.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Owns a command's child processes: notices when one dies, and stops them, last first, on any exit or signal. */
public final class Supervisor implements AutoCloseable {
    private static final Duration GLANCE = Duration.ofMillis(100);

    /** Something that takes a while to start. */
    public interface Start<T> {
        T run() throws IOException;
    }

    private record Vital(BooleanSupplier alive, Supplier<String> obituary) {}

    private final Deque<CompletableFuture<? extends AutoCloseable>> parts = new ArrayDeque<>();
    private final List<Vital> vitals = new CopyOnWriteArrayList<>();
    private final Thread onSignal = new Thread(this::stopAll, "stop");
    private boolean stopped;

    public Supervisor() {
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    /** Starts a part on a thread of its own. A signal that comes meanwhile waits for it, and then stops it. */
    public synchronized <T extends AutoCloseable> CompletableFuture<T> start(Start<T> start) {
        if (stopped) {
            throw new CancellationException();
        }
        CompletableFuture<T> part = CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return start.run();
                    } catch (IOException e) {
                        throw new CompletionException(e);
                    }
                },
                task -> new Thread(task, "start").start());
        parts.push(part);
        return part;
    }

    public CompletableFuture<EmbeddedPostgres> startPostgres(Path folder) {
        return start(() -> EmbeddedPostgres.start(folder)).thenApply(postgres -> {
            watch(() -> postgres.process().isPresent(), () -> "Postgres died; its log is " + postgres.log());
            return postgres;
        });
    }

    public void watch(BooleanSupplier alive, Supplier<String> obituary) {
        vitals.add(new Vital(alive, obituary));
    }

    /** Waits until the condition holds. Throws {@link Failure} as soon as a watched part is dead. */
    public void await(BooleanSupplier condition) {
        do {
            pause(GLANCE);
        } while (!condition.getAsBoolean());
    }

    /** Lets time pass. Throws {@link Failure} as soon as a watched part is dead. */
    public void pause(Duration time) {
        for (long left = time.dividedBy(GLANCE); left > 0; left--) {
            LockSupport.parkNanos(GLANCE.toNanos());
            for (Vital vital : vitals) {
                if (!vital.alive().getAsBoolean()) {
                    throw new Failure(vital.obituary().get());
                }
            }
        }
    }

    @Override
    public void close() {
        stopAll();
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException signalled) {
            // The parts died because we were told to stop. That is no failure to report, and the JVM is about to halt.
            while (true) {
                LockSupport.park();
            }
        }
    }

    private synchronized void stopAll() {
        stopped = true;
        while (!parts.isEmpty()) {
            // A part that failed to start has nothing to stop, and whoever awaited it reports why.
            AutoCloseable part =
                    parts.pop().handle((started, failure) -> started).join();
            try {
                if (part != null) {
                    part.close();
                }
            } catch (Exception e) {
                Terminal.complain(String.valueOf(e.getMessage()));
            }
        }
    }
}
