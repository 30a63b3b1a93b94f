package dev.counterfoil.database;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Sole use of a data folder. The kernel holds the lock, so it ends with its process however that dies. */
public final class FolderLock implements AutoCloseable {
    // POSIX drops a process's lock when it closes any descriptor of the file, so a second is never opened.
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel file;

    private FolderLock(Path folder, FileChannel file) {
        this.folder = folder;
        this.file = file;
    }

    /** Creates the folder if need be, and locks it. */
    public static FolderLock take(Path path) throws IOException {
        Path folder = PrivateFiles.folder(path);
        if (!HELD.add(folder)) {
            throw inUse(folder);
        }
        try {
            var file = FileChannel.open(folder.resolve("owner.lock"), CREATE, WRITE);
            if (file.tryLock() == null) {
                file.close();
                throw inUse(folder);
            }
            return new FolderLock(folder, file);
        } catch (IOException | RuntimeException e) {
            HELD.remove(folder);
            throw e;
        }
    }

    private static DatabaseException inUse(Path folder) {
        return new DatabaseException("another Counterfoil is using " + folder + "; stop it, or choose another folder");
    }

    public Path folder() {
        return folder;
    }

    @Override
    public void close() {
        try {
            file.close();
            HELD.remove(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
