package dev.counterfoil.acceptance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A process that a test or a benchmark started. What it prints is kept under {@code acceptance/target/logs}. */
public final class Child implements AutoCloseable {
    /** Far beyond any honest wait: it bounds a hang, and asserts nothing about speed. */
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Process process;
    private final Path out;
    private final Path err;

    private Child(String name, ProcessBuilder builder) throws IOException {
        out = newLog(name, ".out");
        err = Path.of(out.toString().replaceFirst("out$", "err"));
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /**
     * Starts a command. It inherits none of the user's own Counterfoil settings, so it cannot reach their server,
     * and it fetches strangers' URLs from loopback only.
     */
    public static Child start(String name, Map<String, String> environment, List<String> command) {
        var builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(key -> key.startsWith("COUNTERFOIL_") || key.startsWith("QUARKUS_"));
        builder.environment().put("COUNTERFOIL_OUTBOUND_REACH", "loopback");
        builder.environment()
                .put(
                        "XDG_STATE_HOME",
                        Product.home().resolve("acceptance/target/state").toString());
        builder.environment().putAll(environment);
        try {
            return new Child(name, builder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path newLog(String name, String suffix) throws IOException {
        Path logs = Files.createDirectories(Product.home().resolve("acceptance/target/logs"));
        return Files.createTempFile(logs, name + "-", suffix);
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Waits for a condition, and fails with the process's output if it ends first. */
    public Child await(String what, BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            boolean hopeless = !process.isAlive() || Instant.now().isAfter(deadline);
            if (condition.getAsBoolean()) {
                return this;
            } else if (hopeless) {
                throw new IllegalStateException("waited in vain for " + what + " from " + this);
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    public Child awaitOutput(String text) {
        return await('"' + text + '"', () -> out().contains(text));
    }

    /** Waits for the process to end. */
    public int exitCode() {
        await("its exit", () -> !process.isAlive());
        return process.exitValue();
    }

    /** SIGKILL, to this process alone. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** SIGTERM, and SIGKILL if that is not enough. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 60, TimeUnit.SECONDS).join();
        kill();
    }

    @Override
    public String toString() {
        return "process " + process.pid() + ", which printed:\n" + out() + err();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
