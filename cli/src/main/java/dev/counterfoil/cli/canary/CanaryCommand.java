package dev.counterfoil.cli.canary;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.canary.Screen;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "canary",
        description = "Plant decoys, and see whether they fired.",
        subcommands = PlantCommand.class,
        footer = {"", "Example:", "  counterfoil canary plant bait_key"})
public final class CanaryCommand {
    static final String PATH = "/api/canary";

    @Command(name = "list", description = "List your canaries.")
    void list(@Mixin ClientOptions client) {
        client.print(
                client.operator().list(PATH),
                page -> Terminal.table(page.path("items"), "id", "kind", "state", "fired_at", "label"));
    }

    @Command(name = "show", description = "Show a canary, with its newest fires and noise.")
    void show(@Parameters(paramLabel = "ID") UUID id, @Mixin ClientOptions client) {
        client.print(client.operator().get(PATH + "/" + id), CanaryCommand::describe);
    }

    @Command(name = "test", description = "Log and send a fire that is marked as a test.")
    void test(@Parameters(paramLabel = "ID") UUID id, @Mixin ClientOptions client) {
        client.print(client.operator().send("POST", PATH + "/" + id + "/test", null), fire -> tell("test", fire));
    }

    @Command(name = "ingest", description = "Report a hit that you saw on a channel of your own.")
    void ingest(
            @Parameters(paramLabel = "ID") UUID id,
            @Option(names = "--source", paramLabel = "NAME", description = "The channel, such as nginx.") @Nullable
                    String source,
            @Option(names = "--observed", paramLabel = "TEXT", description = "What was seen; never the decoy itself.")
                    @Nullable
                    String observed,
            @Mixin ClientOptions client) {
        var hit = Api.object().put("id", id.toString()).put("source", source).put("observed", observed);
        Screen.Report<JsonNode> report = Screen.report(Json.write(hit), JsonNode.class);
        client.print(post(client, "/ingest", report.hit()), fire -> tell("fire", fire));
        if (report.withheld() != null) {
            throw new InvalidInput(report.withheld());
        }
    }

    @Command(name = "retire", description = "Stop watching a canary. Its log stays.")
    void retire(@Parameters(paramLabel = "ID") UUID id, @Mixin ClientOptions client) {
        client.print(client.operator().send("POST", PATH + "/" + id + "/retire", null), CanaryCommand::describe);
    }

    /** Screened here too, so that a secret typed by mistake never leaves this machine. */
    static JsonNode post(ClientOptions client, String path, JsonNode request) {
        return client.operator().post(PATH + path, Screen.read(Json.write(request), JsonNode.class));
    }

    static void describe(JsonNode canary) {
        for (String field : List.of("id", "kind", "label", "state", "address", "sha256", "name", "pause_agent")) {
            if (canary.hasNonNull(field)) {
                line(field, canary.path(field).asText());
            }
        }
        for (JsonNode chain : canary.path("chains")) {
            line(
                    "chain " + chain.path("chain_id"),
                    chain.hasNonNull("not_checked")
                            ? "not checked: " + chain.path("not_checked").asText()
                            : "read to block " + chain.path("block") + " at "
                                    + chain.path("checked_at").asText());
        }
        canary.path("fires").forEach(fire -> tell(fire.path("test").asBoolean() ? "test" : "fire", fire));
        canary.path("noise").forEach(noise -> tell("noise", noise));
    }

    private static void tell(String what, JsonNode fire) {
        line(
                what,
                fire.path("at").asText()
                        + (fire.hasNonNull("paused_agent")
                                ? ", paused " + fire.path("paused_agent").asText()
                                : ""));
        for (JsonNode seen : fire.path("observed")) {
            line(
                    "",
                    seen.path("detail").asText()
                            + (seen.has("reported") ? " It said: " + seen.at("/reported/text") : ""));
        }
    }

    static void line(String name, String value) {
        Terminal.say("%-12s %s".formatted(name, value));
    }
}
