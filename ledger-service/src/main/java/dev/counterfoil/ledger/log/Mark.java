package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Note;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;

/**
 * The newest checkpoint that this origin has signed, in a file. It is the log's memory of its own word when the database
 * has lost it. While a mark is open, no other process can open it.
 */
final class Mark implements AutoCloseable {
    private final Path file;
    private final FileChannel lock;

    private Mark(Path file, FileChannel lock) {
        this.file = file;
        this.lock = lock;
    }

    static Mark open(Path folder, String origin) throws IOException {
        String name = origin.replaceAll("[^A-Za-z0-9.-]", "_");
        Files.createDirectories(folder);
        var lock = FileChannel.open(folder.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            lock.lock();
        } catch (IOException e) {
            lock.close();
            throw e;
        }
        return new Mark(folder.resolve(name + ".checkpoint"), lock);
    }

    Path file() {
        return file;
    }

    Optional<Note> read() throws IOException {
        try {
            return Optional.of(new Note(Files.readString(file)));
        } catch (NoSuchFileException neverSigned) {
            return Optional.empty();
        }
    }

    /** After a power cut the file holds the old checkpoint or the new. Once this returns, it holds the new. */
    void write(Note checkpoint) throws IOException {
        Path draft = file.resolveSibling(".draft");
        Files.writeString(
                draft,
                checkpoint.signed(),
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        try (var entries = FileChannel.open(Objects.requireNonNull(file.getParent()))) {
            entries.force(true);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
