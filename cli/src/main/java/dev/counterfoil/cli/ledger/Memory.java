package dev.counterfoil.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.client.DataFolder;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What this machine has seen of a log: its keys, taken on first sight unless they are given, and its checkpoints. */
final class Memory {
    @Option(
            names = "--keys",
            paramLabel = "FILE",
            description = "The log's verifier keys. Default: those seen first, which are then remembered.")
    @Nullable
    Path keysFile;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Where keys and checkpoints are remembered. Default: in the data folder.")
    @Nullable
    Path state;

    private Path folder = Path.of("");
    private List<NoteKey> keys = List.of();

    /** Gives the keys that the log is to be held to. */
    List<NoteKey> recall(ClientOptions client, RemoteLog log) throws IOException {
        folder = state != null ? state : client.seenFolder();
        Path remembered = folder.resolve("keys");
        if (keysFile != null || Files.exists(remembered)) {
            keys = TextFile.keys(keysFile != null ? keysFile : remembered);
        } else {
            keys = log.keys();
            Terminal.note("This log is new to this machine. Its keys are taken as served, and kept in " + remembered);
        }
        return keys;
    }

    /** The server's checkpoint, under the recalled keys. */
    Checkpoint open(Note note) {
        String origin = Checkpoint.unchecked(note).origin();
        if (!origin.equals(keys.get(0).name())) {
            throw new Unproven(
                    "the server's log is %s, and not %s. If its operator has told you of a new origin, give its keys with --keys"
                            .formatted(origin, keys.get(0).name()));
        }
        return Checkpoint.open(note, keys);
    }

    /** The last checkpoint that was audited here, and the last that was anchored from here to each place. */
    List<Anchor> checkpoints() throws IOException {
        List<Anchor> found = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (var files = Files.newDirectoryStream(folder, "*.json")) {
                files.forEach(file -> found.add(DataFolder.read(file, Anchor.class)));
            }
        }
        return found.stream()
                .filter(anchor -> Checkpoint.unchecked(anchor.checkpoint())
                        .origin()
                        .equals(keys.get(0).name()))
                .toList();
    }

    void remember(String name, Anchor checkpoint) throws IOException {
        PrivateFiles.write(
                PrivateFiles.folder(folder).resolve("keys"), NoteKey.text(keys).getBytes(UTF_8));
        PrivateFiles.write(folder.resolve(name + ".json"), Json.write(checkpoint));
    }
}
