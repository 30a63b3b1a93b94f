package dev.counterfoil.cli.demo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.counterfoil.cli.client.DataFolder;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.database.EmbeddedPostgres;
import dev.counterfoil.database.FolderLock;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Clears away the last demo, whose database describes a chain that is gone, and nothing that a demo did not make. */
final class DemoFolder {
    private DemoFolder() {}

    /** Returns the lock on the folder that this run may fill. */
    static FolderLock afresh(DataFolder folder) throws IOException {
        if (Files.exists(folder.nodesFile()) || Files.exists(folder.credentialsFile())) {
            throw new InvalidInput(folder.path() + " is a folder that serve uses; choose another with --data");
        }
        Path marker = folder.demoRun().resolve("made-by-counterfoil-demo");
        if (!Files.exists(marker)) {
            for (Path wanted : new Path[] {folder.demoRun(), folder.demoFile()}) {
                if (Files.exists(wanted, NOFOLLOW_LINKS)) {
                    throw new InvalidInput(
                            "no demo made " + wanted + "; move it, or choose another folder with --data");
                }
            }
            PrivateFiles.folder(folder.demoRun());
            Files.createFile(marker);
        }
        var lock = FolderLock.take(folder.demoRun());
        Files.deleteIfExists(folder.demoFile());
        EmbeddedPostgres.discard(new DataFolder(lock.folder()).postgres());
        for (String ofTheLastLog : List.of("log", "seen", "archive")) {
            PrivateFiles.deleteTree(lock.folder().resolve(ofTheLastLog));
        }
        return lock;
    }
}
