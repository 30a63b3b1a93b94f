package dev.counterfoil.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "evidence",
        sortOptions = false,
        description = "Bundle one answer for an auditor: its record, policy, facts, proof and anchors. "
                + "`verify receipt` checks and replays the bundle offline.")
public final class EvidenceCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ID", description = "The id of a recorded answer.")
    String id = "";

    @Option(names = "--out", paramLabel = "FILE", description = "Default: standard output.")
    @Nullable
    Path out;

    @Mixin
    Places places = new Places();

    @Mixin
    Memory memory = new Memory();

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws IOException {
        Api api = client.operator();
        var log = new RemoteLog(api);
        List<NoteKey> keys = memory.recall(client, log);

        // Before the receipt, so that its tree is at least as large as any of theirs.
        List<Anchor> known = new ArrayList<>(memory.checkpoints());
        known.addAll(places.read(keys, client));
        String text = new String(api.bytes("/api/log/receipt/" + Api.escape(id)), UTF_8);
        Receipt receipt = Receipt.parse(text);
        Checkpoint tree = receipt.verify(keys);

        // The earliest in each kind of place says the most about when the record existed.
        Map<String, Evidence.Anchored> earliest = new TreeMap<>();
        known.stream()
                .filter(anchor -> !anchor.place().equals(Anchor.AUDITED))
                .filter(anchor -> anchor.open(keys).size() > receipt.index())
                .sorted(Comparator.comparingLong(anchor -> anchor.open(keys).size()))
                .forEach(anchor -> earliest.computeIfAbsent(
                        anchor.place().split("[: ]", 2)[0],
                        kind -> new Evidence.Anchored(
                                anchor.place(),
                                anchor.checkpoint(),
                                log.prove(anchor.open(keys), tree, anchor.place()).stream()
                                        .map(Base64s::encode)
                                        .toList())));
        List<String> parts = api.get("/api/log/parts/" + Api.escape(id))
                .path("parts")
                .valueStream()
                .map(part -> new String(Base64s.decode(part.asText()).orElse(new byte[0]), UTF_8))
                .toList();
        var evidence = new Evidence(Evidence.FORMAT, NoteKey.text(keys), text, parts, List.copyOf(earliest.values()));

        if (out == null) {
            Terminal.json(Json.MAPPER.valueToTree(evidence));
        } else {
            PrivateFiles.write(out, Json.write(evidence));
        }
        // After it is written: a bundle that does not hold is evidence too.
        evidence.verify(keys).forEach(Terminal::note);
        return 0;
    }
}
