package dev.counterfoil.indexer.node;

import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.RpcFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads blocks from new to old, several ranges at once, and hands them over in order. Reading goes on while the caller
 * commits. After a refusal, what was read beyond it is let go, so that what is handed over never has a hole.
 */
public final class Descent<T extends Descent.Found> implements AutoCloseable {
    /** Sparse ranges share a commit, up to this many. */
    private static final int MOST_PIECES = 8;

    private final Stride stride;
    private final long floor;
    private final BooleanSupplier goOn;
    private final Function<Range, T> read;
    private final Deque<Reading<T>> readings = new ArrayDeque<>();
    private long unasked;
    private boolean delivered;
    private boolean stopped;

    /** What a range held. */
    public interface Found {
        /** How many logs the node served for it. */
        int served();
    }

    /** Everything from a block up to where the last batch began. */
    public record Batch<T>(long from, List<T> pieces) {}

    private record Reading<T>(Range range, FutureTask<T> result) {}

    /**
     * Reads from the block before {@code end} down to {@code floor}. Once {@code goOn} is false no more is asked for,
     * though one range always is.
     */
    public Descent(Stride stride, long end, long floor, BooleanSupplier goOn, Function<Range, T> read) {
        this.stride = stride;
        this.unasked = end;
        this.floor = floor;
        this.goOn = goOn;
        this.read = read;
    }

    /** Enough for one commit, or empty at the end. */
    public Optional<Batch<T>> next() {
        List<T> pieces = new ArrayList<>();
        long from = 0;
        int logs = 0;
        while (pieces.size() < MOST_PIECES && logs <= Stride.PLENTY / 2 && askAhead()) {
            Reading<T> first = readings.remove();
            try {
                T found = await(first);
                if (found != null) {
                    pieces.add(found);
                    from = first.range().from();
                    logs += found.served();
                }
            } catch (RpcFailure failure) {
                if (pieces.isEmpty()) {
                    throw failure;
                }
                // What was read is committed. A failure that lasts is met again, first, in the next descent.
                close();
            }
        }
        askAhead();
        return pieces.isEmpty() ? Optional.empty() : Optional.of(new Batch<>(from, pieces));
    }

    /** False if nothing is being read any more. */
    private boolean askAhead() {
        while (!stopped
                && unasked > floor
                && readings.size() < stride.atOnce()
                && ((!delivered && readings.isEmpty()) || goOn.getAsBoolean())) {
            var range =
                    new Range(stride.rpc(), Priority.BACKFILL, Math.max(floor, unasked - stride.width()), unasked - 1);
            var result = new FutureTask<>(() -> read.apply(range));
            var thread = new Thread(result, "Reading blocks");
            thread.setDaemon(true);
            thread.start();
            readings.add(new Reading<>(range, result));
            unasked = range.from();
        }
        return !readings.isEmpty();
    }

    /** Null if the range was too much, and is to be asked for again in smaller ones. */
    private @Nullable T await(Reading<T> reading) {
        Range range = reading.range();
        try {
            T found = reading.result().get();
            stride.served(range.width(), found.served());
            delivered = true;
            return found;
        } catch (ExecutionException failed) {
            abandon();
            unasked = range.to() + 1;
            if (failed.getCause() instanceof Error error) {
                throw error;
            }
            stride.narrowOrThrow(range.width(), (RuntimeException) Objects.requireNonNull(failed.getCause()));
            return null;
        } catch (InterruptedException closing) {
            reading.result().cancel(true);
            Thread.currentThread().interrupt();
            throw new CancellationException("the indexer is stopping");
        }
    }

    private void abandon() {
        readings.forEach(reading -> reading.result().cancel(true));
        readings.clear();
    }

    @Override
    public void close() {
        stopped = true;
        abandon();
    }
}
