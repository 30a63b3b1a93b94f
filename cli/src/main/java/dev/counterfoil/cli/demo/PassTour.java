package dev.counterfoil.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.serve.Supervisor;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What the demo prints of the Watch, the blast radius and the Pass. */
record PassTour(Api api) {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final List<String> AGENTS = List.of("steady", "drained", "exposed");

    /** A Pass with every check taken shows that the other two have done their work as well. */
    void awaitPasses(Supervisor supervisor, Api admin) {
        Instant deadline = Instant.now().plus(PATIENCE);
        supervisor.await(() -> {
            if (Instant.now().isAfter(deadline)) {
                throw new Failure("the agents' checks have still not been taken; see server.log in the demo's folder");
            }
            admin.post("/api/pass/run", Api.object());
            return AGENTS.stream().allMatch(agent -> api.find("/api/pass?agent=" + agent)
                    .map(pass -> pass.has("checks")
                            && !pass.findValuesAsText("result").contains("not_checked"))
                    .orElse(false));
        });
    }

    void showAnswers() {
        Terminal.say("What does the chain show of the agents themselves?");
        for (String agent : AGENTS) {
            JsonNode pass = api.get("/api/pass?agent=" + agent);
            List<String> failed = pass.path("checks")
                    .valueStream()
                    .filter(check -> !check.path("result").asText().equals("held"))
                    .map(check -> check.path("code").asText())
                    .toList();
            Terminal.say("");
            Terminal.say(agent + ": its Pass "
                    + (pass.path("holds").asBoolean()
                            ? "holds until " + pass.path("expires_at").asText()
                            : "does not hold; it fails " + String.join(", ", failed)));
            showScores(api.get("/api/score?agent=" + agent));
            showAllowances(api.get("/api/blast?agent=" + agent));
        }
        Terminal.say("");
    }

    private static void showScores(JsonNode scores) {
        for (JsonNode payment : scores.path("payments")) {
            if (List.of("notable", "major").contains(payment.path("level").asText())) {
                Terminal.say("  %s line: $%s to %s scored %s"
                        .formatted(
                                payment.path("level").asText(),
                                payment.path("amount_usd").asText(),
                                payment.path("payee").asText(),
                                payment.path("score").asText()));
            }
        }
        scores.path("incidents")
                .forEach(incident ->
                        Terminal.say("  incident: " + incident.path("detail").asText()));
    }

    private static void showAllowances(JsonNode blast) {
        for (JsonNode allowance : blast.at("/wallets/0/allowances")) {
            Terminal.say("  %s approval: %s (%s) can take $%s"
                    .formatted(
                            allowance.path("unlimited").asBoolean() ? "unlimited" : "limited",
                            allowance.path("spender").asText(),
                            allowance.path("spender_kind").asText(),
                            allowance.path("exposed_usd").asText()));
        }
    }
}
