package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.core.log.Tile;
import dev.counterfoil.core.log.Tree;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.platform.problem.Problem;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The log as far as its newest published checkpoint. Calls block. */
@Singleton
class Published {
    /** Anyone may read the whole log, so readers get only this many of the database's connections. */
    private static final int READERS_AT_ONCE = 3;

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Pool pool;
    private final Tiles tiles;
    private final Semaphore readers = new Semaphore(READERS_AT_ONCE, true);

    Published(Pool pool, Tiles tiles) {
        this.pool = pool;
        this.tiles = tiles;
    }

    Note checkpoint() {
        return inTurn(this::newest);
    }

    Optional<byte[]> tile(Tile tile) {
        return inTurn(() -> {
            if (!tile.existsIn(size(newest()))) {
                return Optional.empty();
            }
            Buffer bytes = Buffer.buffer();
            if (tile.level() == Tile.ENTRIES) {
                tiles.entries(tile).forEach(entry -> bytes.appendShort((short) entry.length)
                        .appendBytes(entry));
            } else {
                tiles.hashes(tile).forEach(bytes::appendBytes);
            }
            return Optional.of(bytes.getBytes());
        });
    }

    /** From one size to another, or to the newest if {@code to} is null. */
    List<byte[]> consistency(long from, @Nullable Long to) {
        return inTurn(() -> {
            long published = size(newest());
            long size = Objects.requireNonNullElse(to, published);
            if (size < 0 || size > published) {
                throw new InvalidInput("the log has " + published + " entries").in("to");
            } else if (from < 0 || from > size) {
                throw new InvalidInput("expected a size from 0 to " + size).in("from");
            }
            return new Tree(size, tiles::hashes).consistency(from);
        });
    }

    /** Empty until a published checkpoint covers the record. */
    Optional<Receipt> receipt(UUID id, byte[] record) {
        Note note = newest();
        return tiles.indexOf(id)
                .filter(index -> index < size(note))
                .map(index -> new Receipt(record, index, new Tree(size(note), tiles::hashes).inclusion(index), note));
    }

    private Note newest() {
        Note note = Head.read(pool).published();
        if (note == null) {
            throw Problem.Code.UNAVAILABLE.because("no checkpoint has been published yet; ask again");
        }
        return note;
    }

    private static long size(Note note) {
        return Checkpoint.unchecked(note).size();
    }

    private <T> T inTurn(Supplier<T> read) {
        try {
            if (!readers.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw Problem.Code.OVERLOADED.because("too many are reading the log at once; try again");
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw Problem.Code.UNAVAILABLE.because("the service is stopping; ask again");
        }
        try {
            return read.get();
        } finally {
            readers.release();
        }
    }
}
