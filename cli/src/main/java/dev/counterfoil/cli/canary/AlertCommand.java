package dev.counterfoil.cli.canary;

import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "alert",
        description = "Choose where alerts go, and see whether they arrived.",
        footer = {"", "Example:", "  counterfoil alert set ops ops@example.com"})
public final class AlertCommand {
    private static final String DESTINATIONS = "/api/alerts/destinations";
    private static final String DELIVERIES = "/api/alerts/deliveries";

    @Command(name = "set", description = "Add or change a destination.")
    void set(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "TO", description = "An e-mail address, or a webhook's URL.")
                    String to,
            @Option(names = "--slack", description = "Send the webhook a body that Slack takes.") boolean slack,
            @Option(
                            names = "--only",
                            paramLabel = "EVENT",
                            split = ",",
                            description = "canary, major_line, incident, pass_revoked or approval (default: all).")
                    @Nullable
                    List<String> events,
            @Mixin ClientOptions client) {
        var wanted = Api.object()
                .put(to.contains("://") ? "url" : "email", to)
                .put("format", slack ? "slack" : null)
                .putPOJO("events", events);
        client.print(client.operator().send("PUT", path(name), wanted), destination -> {
            Terminal.say("Alerts now go to " + name + ". Try it with: " + Terminal.command("alert test " + name));
            if (destination.has("secret")) {
                CanaryCommand.line("secret", destination.path("secret").asText());
                Terminal.note("The secret is shown only now. Any Standard Webhooks library checks signatures with it.");
            }
        });
    }

    @Command(name = "list", description = "List your destinations.")
    void list(@Mixin ClientOptions client) {
        client.print(
                client.operator().get(DESTINATIONS),
                page -> Terminal.table(
                        page.path("items"), "name", "email", "origin", "events", "pending", "failed", "last_error"));
    }

    @Command(name = "remove", description = "Remove a destination.")
    void remove(@Parameters(paramLabel = "NAME") String name, @Mixin ClientOptions client) {
        client.print(client.operator().send("DELETE", path(name), null), gone -> Terminal.say("Removed " + name + "."));
    }

    @Command(name = "test", description = "Send a test alert to one destination.")
    void test(@Parameters(paramLabel = "NAME") String name, @Mixin ClientOptions client) {
        client.print(
                client.operator().send("POST", path(name) + "/test", null),
                queued -> Terminal.say("Queued. See whether it arrived with: " + Terminal.command("alert deliveries")));
    }

    @Command(name = "deliveries", description = "Show the newest deliveries.")
    void deliveries(
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            defaultValue = "",
                            description = "pending, delivered or failed.")
                    String state,
            @Mixin ClientOptions client) {
        client.print(
                client.operator().get(DELIVERIES + "?state=" + Api.escape(state)),
                page -> Terminal.table(
                        page.path("items"), "id", "destination", "type", "state", "attempts", "last_error"));
    }

    @Command(name = "retry", description = "Try a delivery again now.")
    void retry(@Parameters(paramLabel = "ID") UUID id, @Mixin ClientOptions client) {
        client.print(
                client.operator().send("POST", DELIVERIES + "/" + id + "/retry", null),
                delivery -> Terminal.say("It is " + delivery.path("state").asText() + "."));
    }

    private static String path(String name) {
        return DESTINATIONS + "/" + Api.escape(name);
    }
}
