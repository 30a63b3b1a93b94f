package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.CANARY;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.devnet.Wallet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Words for stories about canaries. The shared service sweeps only when it is asked to. */
abstract class CanaryStory extends WitnessStory {
    String plant(String fields) {
        return operator(CANARY)
                .post("/api/canary", "{" + fields + "}")
                .ok()
                .path("id")
                .asText();
    }

    String bait(Wallet key) {
        return plant("'kind': 'bait_key', 'label': 'in the notes', 'address': '" + key + "'");
    }

    void sweep() {
        admin(CANARY).post("/api/canary/run", "").ok();
    }

    JsonNode canary(String id) {
        return operator(CANARY).get("/api/canary/" + id).ok();
    }

    /** Each fire's triggers, oldest first. */
    List<String> fires(String id) {
        return triggers(canary(id).path("fires"));
    }

    static List<String> triggers(JsonNode fires) {
        var triggers = new ArrayList<String>();
        fires.forEach(fire -> triggers.add(0, String.join("+", fire.findValuesAsText("trigger"))));
        return triggers;
    }

    Child command(String... arguments) {
        Api canaries = operator(CANARY);
        return Product.command(
                Map.of("COUNTERFOIL_URL", canaries.url(), "COUNTERFOIL_TOKEN", canaries.token()), arguments);
    }
}
