package dev.counterfoil.cli.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.Counterfoil;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Tile;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "audit",
        sortOptions = false,
        description = "Check the log without trusting its server: against earlier checkpoints, anchors and, "
                + "with --database, every record. Exit 0 if it holds, 4 if it does not.",
        footer = {"", "Example:", "  counterfoil audit --database"})
public final class AuditCommand implements Callable<Integer> {
    @Option(
            names = "--database",
            paramLabel = "URL",
            arity = "0..1",
            description = "Also hash every record. With no value: COUNTERFOIL_DATABASE_URL, or the data folder's own.")
    @Nullable
    String databaseUrl;

    @Option(
            names = "--checkpoint",
            paramLabel = "FILE",
            description = "An earlier checkpoint, or a saved e-mail with one.")
    List<Path> checkpoints = new ArrayList<>();

    @Mixin
    Places places = new Places();

    @Option(
            names = "--archive",
            paramLabel = "DIR",
            description = "Where archived records are. Default: in the data folder.")
    @Nullable
    Path archive;

    @Option(names = "--skip-archived", description = "Take the logged manifests' word for archived records.")
    boolean skipArchived;

    @Mixin
    Memory memory = new Memory();

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws IOException, SQLException {
        ObjectNode report = Api.object().put("holds", true);
        try {
            audit(report);
        } catch (Unproven wrong) {
            report.put("holds", false).put("finding", wrong.getMessage());
        }
        client.print(report, this::describe);
        return report.path("holds").asBoolean() ? 0 : Counterfoil.DOES_NOT_HOLD;
    }

    private void audit(ObjectNode report) throws IOException, SQLException {
        var log = new RemoteLog(client.reader());
        List<NoteKey> keys = memory.recall(client, log);
        // Before the server's own, so that an anchor made meanwhile cannot be ahead of it.
        List<Anchor> held = earlier(keys);
        Note note = log.checkpoint();
        Checkpoint now = memory.open(note);
        report.put("origin", now.origin()).put("size", now.size()).put("earlier_checkpoints", held.size());
        held.add(new Anchor("the server's answer", note));

        // The database goes first, because it can name the record where the served entries show only that one is wrong.
        if (databaseUrl != null) {
            Path files = skipArchived
                    ? null
                    : archive != null ? archive : client.folder().archive();
            try (Connection database = client.database(databaseUrl).connect();
                    var records = new RecordAudit(database, files)) {
                report.set("database", Json.MAPPER.valueToTree(records.run(new Recount("the records", held, keys))));
            }
        }
        auditTiles(log, now.size(), new Recount("the served entries", held, keys));
        memory.remember("audited", new Anchor(Anchor.AUDITED, note));
    }

    private List<Anchor> earlier(List<NoteKey> keys) throws IOException {
        List<Anchor> held = new ArrayList<>(memory.checkpoints());
        held.addAll(places.read(keys, client));
        for (Path file : checkpoints) {
            held.addAll(MailPlace.inFile(file));
        }
        return held;
    }

    /** The entries must give the roots, and the tiles above them, from which others build proofs, must be theirs. */
    private static void auditTiles(RemoteLog log, long size, Recount recount) {
        Map<Integer, Map.Entry<Tile, List<byte[]>>> above = new HashMap<>();
        for (long index = 0; index * Tile.FULL < size; index++) {
            for (byte[] entry : log.entries(Tile.in(size, Tile.ENTRIES, index))) {
                recount.add(entry, root -> {
                    Tile tile = Tile.in(size, root.level(), root.place() / Tile.FULL);
                    List<byte[]> served = above.compute(
                                    root.level(),
                                    (level, last) ->
                                            last != null && last.getKey().equals(tile)
                                                    ? last
                                                    : Map.entry(tile, log.hashes(tile)))
                            .getValue();
                    if (!Bytes32.of(served.get((int) (root.place() % Tile.FULL)))
                            .equals(root.hash())) {
                        long span = 1L << (Tile.HEIGHT * root.level());
                        throw new Unproven("entries %d to %d do not give their hash in tile %s"
                                .formatted(root.place() * span, (root.place() + 1) * span - 1, tile.path()));
                    }
                });
            }
        }
        recount.finish();
    }

    private void describe(JsonNode report) {
        if (!report.path("holds").asBoolean()) {
            Terminal.say("The log does not hold: " + report.path("finding").asText() + ".");
            return;
        }
        int earlier = report.path("earlier_checkpoints").asInt();
        Terminal.say("The log holds: %s entries of %s give its signed root%s."
                .formatted(
                        report.path("size"),
                        report.path("origin").asText(),
                        earlier == 0 ? "" : ", and that of each earlier checkpoint (" + earlier + ")"));
        if (earlier == 0) {
            Terminal.say(
                    "No earlier checkpoint was at hand, so a rewrite before now would not show. This one is remembered.");
        }
        JsonNode database = report.path("database");
        Terminal.say(
                database.isMissingNode()
                        ? "The records themselves were not read; add --database for that."
                        : "All %s logged records in the database match their leaves, and none is missing."
                                .formatted(database.path("records")));
        if (database.path("waiting").asLong() > 0) {
            Terminal.say(database.path("waiting")
                    + " more are waiting to be logged, and were not checked. That should take under 2 s.");
        }
        if (database.path("archived").asLong() > 0) {
            Terminal.say(database.path("archived")
                    + (skipArchived ? " archived records were not read." : " archived records match theirs too."));
        }
    }
}
