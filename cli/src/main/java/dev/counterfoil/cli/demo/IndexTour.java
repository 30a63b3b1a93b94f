package dev.counterfoil.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.devnet.Cast;
import java.util.List;

/** What the demo prints of the ERC-8004 index. Every number and verdict comes from the running server. */
record IndexTour(Api admin, String url, Cast.Agents agents) {
    /** The workers would get there by themselves; this spares the wait for their next turn. */
    void runWorkers() {
        for (String worker : List.of("population", "claims", "records")) {
            admin.post("/api/index/" + worker + "/run", Api.object());
        }
    }

    void show() {
        JsonNode status = admin.get("/api/status");
        Terminal.say("The ERC-8004 registry counts %s agents, and the index holds %s. \"steady\" is at level %s."
                .formatted(
                        figure(status, "registry_agents"),
                        figure(status, "held_agents"),
                        Terminal.text(
                                admin.get("/api/index/agents/" + agents.steady().id())
                                        .path("level"))));
        for (JsonNode feedback :
                admin.get("/api/index/feedback?agent=" + agents.exposed().id()).path("items")) {
            JsonNode verdict = feedback.path("verdict");
            if (verdict.hasNonNull("outcome")) {
                Terminal.say("A rating of \"exposed\" cites a payment. The claim is %s: %s"
                        .formatted(
                                verdict.path("outcome").asText(),
                                verdict.path("reason").asText()));
            }
        }
        Terminal.say("Every figure, with its age and its SQL, is at " + url + "/status");
        Terminal.say("");
    }

    private static JsonNode figure(JsonNode status, String id) {
        return status.path("figures")
                .valueStream()
                .filter(figure -> figure.path("id").asText().equals(id))
                .findFirst()
                .orElseThrow()
                .path("value");
    }
}
