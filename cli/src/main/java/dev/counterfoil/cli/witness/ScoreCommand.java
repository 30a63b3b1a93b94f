package dev.counterfoil.cli.witness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "score",
        description = "Show how far an agent's newest payments are out of character.",
        footer = {"", "Example:", "  counterfoil score shopper --lines"})
public final class ScoreCommand implements Runnable {
    @Mixin
    About about = new About();

    @Option(names = "--lines", description = "Only payments that are notable or major.")
    boolean lines;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public void run() {
        client.print(about.ask(client, "/api/score?limit=20&lines=" + lines + "&", "agent"), answer -> {
            JsonNode counts = answer.path("counts");
            Terminal.say("%s payments as of %s: %s notable, %s major and %s unscored."
                    .formatted(
                            counts.path("payments"),
                            Terminal.text(answer.path("measured_at")),
                            counts.path("notable"),
                            counts.path("major"),
                            counts.path("unscored")));
            answer.path("payments").forEach(payment -> ((ObjectNode) payment)
                    .put("why", String.join(", ", payment.path("reasons").findValuesAsText("code"))));
            Terminal.table(answer.path("payments"), "time", "amount_usd", "payee", "score", "level", "why");
            answer.path("incidents")
                    .forEach(incident -> Terminal.say("Incident %s, %s: %s."
                            .formatted(
                                    incident.path("id").asText(),
                                    incident.path("state").asText(),
                                    incident.path("detail").asText())));
        });
    }
}
