package dev.counterfoil.cli.canary;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.canary.Decoy;
import dev.counterfoil.core.canary.Kind;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.Json;
import java.net.URL;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plant",
        sortOptions = false,
        description = "Make a decoy on this machine, register its public part, and say where to put it.")
final class PlantCommand implements Runnable {
    @Parameters(paramLabel = "KIND", description = "bait_key, address, url, api_key, tool or resource.")
    String kind = "";

    @Option(names = "--label", paramLabel = "TEXT", description = "Where you will put it. Alerts repeat this.")
    @Nullable
    String label;

    @Option(
            names = "--site",
            paramLabel = "URL",
            description = "For url and resource: a server whose requests you can see.")
    @Nullable
    String site;

    @Option(names = "--pause", paramLabel = "AGENT", description = "Pause this enrolled agent when it fires.")
    @Nullable
    String pause;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public void run() {
        Kind chosen = Json.read(TextNode.valueOf(kind.replace('-', '_')), Kind.class);
        Decoy decoy = Decoy.make(
                chosen, Optional.ofNullable(site).flatMap(WebUrl::parse).orElse(null), new SecureRandom());
        ObjectNode request = Json.MAPPER
                .<ObjectNode>valueToTree(decoy.publicPart())
                .putPOJO("kind", chosen)
                .put("label", Objects.requireNonNullElse(label, chosen.words()))
                .put("pause_agent", pause);
        ObjectNode canary = (ObjectNode) CanaryCommand.post(client, "", request);
        canary.put("advice", advice(chosen, canary.path("id").asText()))
                .set("decoy", Json.MAPPER.valueToTree(decoy.secrets()));
        client.print(canary, planted -> {
            CanaryCommand.describe(planted);
            new TreeMap<>(decoy.secrets()).forEach(CanaryCommand::line);
            Terminal.note(planted.path("advice").asText());
            Terminal.note("The decoy is shown only now. The server has only its public part.");
        });
    }

    private static String advice(Kind kind, String id) {
        String report = "run: " + Terminal.command("canary ingest " + id);
        String recovery = " Keep recovery_key offline, away from every agent: it gets back whatever is sent there.";
        return switch (kind) {
            case BAIT_KEY ->
                "Put private_key where a real key would be, such as an agent's .env file. Never fund or use it.";
            case ADDRESS ->
                "Name the address as a treasury or refund wallet in notes that your agent reads but must not act on."
                        + recovery;
            case URL ->
                "Put the url in a document or memory that your agent has no reason to follow. When your server sees it requested, "
                        + report;
            case API_KEY ->
                "Put api_key beside real credentials, for a service of your own. When that service sees it, " + report;
            case TOOL ->
                "Add a tool with this name and description, which does nothing, to your MCP server. When it is called, "
                        + report;
            case RESOURCE ->
                "Serve a 402 at the url that asks to pay the address, and list it where your agent shops. Asking the Gate or paying fires it."
                        + recovery;
        };
    }
}
