package dev.counterfoil.cli.serve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Prints how far the index has got, whenever that changes. Once it is up to date, there is nothing more to say. */
final class Progress {
    static final Duration INTERVAL = Duration.ofSeconds(2);

    private final Api api;
    private List<String> said = List.of();

    Progress(Api api) {
        this.api = api;
    }

    void report() {
        List<Line> lines;
        try {
            lines = api.get("/api/index/chains")
                    .path("items")
                    .valueStream()
                    .map(Progress::describe)
                    .toList();
        } catch (Failure e) {
            lines = List.of(new Line("Progress is unknown: " + e.getMessage(), ""));
        }
        for (Line line : lines) {
            if (!said.contains(line.news())) {
                Terminal.note(line.news() + line.aside());
            }
        }
        said = lines.stream().map(Line::news).toList();
    }

    /** The aside changes all the time, and is no reason to print the line again. */
    private record Line(String news, String aside) {}

    private static Line describe(JsonNode chain) {
        String name = chain.path("name").asText() + ": ";
        if (!chain.hasNonNull("indexed_block")) {
            return new Line(name + "waiting for the node", "");
        }
        var work = new ArrayList<String>();
        JsonNode wallets = chain.path("backfill");
        if (!wallets.path("complete").asBoolean(true)) {
            work.add("wallets " + wallets.path("percent").asInt() + "%");
        }
        if (!chain.at("/registry/complete").asBoolean(true)) {
            work.add("registry " + chain.at("/registry/percent").asInt() + "%");
        }
        String position = " (at block %s of %s)"
                .formatted(chain.path("indexed_block").asText(), Terminal.text(chain.path("head")));
        if (work.isEmpty()) {
            return new Line(name + "nothing left to backfill", position);
        }
        long wait = wallets.path("wait_seconds").asLong();
        String estimate = wait == 0 ? "" : "; wallets need about " + (wait < 120 ? wait + " s" : wait / 60 + " min");
        return new Line(name + "backfilling " + String.join(", ", work), estimate + position);
    }
}
