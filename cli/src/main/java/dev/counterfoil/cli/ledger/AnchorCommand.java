package dev.counterfoil.cli.ledger;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.mail.Relay;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "anchor",
        sortOptions = false,
        description = "Put the log's checkpoint in places that its operator cannot rewrite. Fit for cron. "
                + "Exit 4 if the log does not continue what was anchored before.",
        footer = {"", "Example:", "  counterfoil anchor --git git@HOST:anchors.git"})
public final class AnchorCommand implements Callable<Integer> {
    @Mixin
    Places places = new Places();

    @Option(names = "--retain-days", paramLabel = "N", description = "How long S3 locks it. Default: ${DEFAULT-VALUE}.")
    int retainDays = 365;

    @Option(
            names = "--mail",
            paramLabel = "ADDRESS",
            split = ",",
            defaultValue = "${env:COUNTERFOIL_ANCHOR_MAIL}",
            description =
                    "Send it here (COUNTERFOIL_ANCHOR_MAIL), through COUNTERFOIL_SMTP_URL and from COUNTERFOIL_SMTP_FROM.")
    @Nullable
    List<String> mail;

    @Mixin
    Memory memory = new Memory();

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws IOException {
        List<Place> chosen = chosen();
        var log = new RemoteLog(client.reader());
        List<NoteKey> keys = memory.recall(client, log);
        Note note = log.checkpoint();
        Checkpoint now = memory.open(note);
        // To anchor a fork would lend it our word.
        for (Anchor earlier : memory.checkpoints()) {
            log.prove(earlier.open(keys), now, "the checkpoint in " + earlier.place());
        }
        ObjectNode result = Api.object().put("origin", now.origin()).put("size", now.size());
        ArrayNode anchors = result.putArray("anchors");
        int failed = 0;
        for (Place place : chosen) {
            // One place that is down must not keep the checkpoint from the others.
            try {
                Anchor anchor = put(place, log, keys, note);
                memory.remember(place.kind(), anchor);
                anchors.add(anchor.place());
            } catch (Failure | InvalidInput | IOException failure) {
                Terminal.complain(place.kind() + ": " + failure.getMessage());
                failed++;
            }
        }
        client.print(
                result,
                shown -> anchors.forEach(
                        place -> Terminal.say("Anchored " + now.size() + " entries: " + place.asText())));
        return failed == 0 ? 0 : 1;
    }

    /** A checkpoint that the place already has is not put there again. */
    private Anchor put(Place place, RemoteLog log, List<NoteKey> keys, Note note) throws IOException {
        Checkpoint now = Checkpoint.unchecked(note);
        Optional<Anchor> newest = Anchor.signed(place.read(now.origin()), keys).stream()
                .max(Comparator.comparingLong(anchor -> anchor.open(keys).size()));
        if (newest.isPresent()) {
            Checkpoint last = newest.get().open(keys);
            log.prove(last, now, "the checkpoint in " + newest.get().place());
            if (last.equals(now)) {
                return newest.get();
            }
        }
        Anchor put = place.put(note);
        log.prove(now, put.open(keys), "the checkpoint in " + put.place());
        return put;
    }

    private List<Place> chosen() {
        if (retainDays < 1) {
            throw new InvalidInput("it must be at least 1").in("--retain-days");
        }
        List<Place> chosen = places.named(Duration.ofDays(retainDays), client);
        if (mail != null) {
            chosen.add(
                    new MailPlace(Relay.of(setting("COUNTERFOIL_SMTP_URL"), setting("COUNTERFOIL_SMTP_FROM")), mail));
        }
        if (chosen.isEmpty()) {
            throw new InvalidInput("name at least one place: --git, --s3, --chain or --mail");
        }
        return chosen;
    }

    private static String setting(String variable) {
        return Environment.get(variable).orElseThrow(() -> new InvalidInput("--mail needs " + variable));
    }
}
