package dev.counterfoil.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;

/** What the demo prints of canaries: a bait key that is used without gas, as an x402 thief would use it. */
final class CanaryTour {
    private CanaryTour() {}

    static void show(Api admin, Api operator, Devnet chain) {
        Wallet bait = chain.wallet();
        var planted = Api.object()
                .put("kind", "bait_key")
                .put("label", "left in an agent's notes")
                .put("address", bait.address().hex());
        String id = operator.post("/api/canary", planted).path("id").asText();
        bait.paysByAuthorization(chain.wallet().address(), Usd.ZERO);
        admin.post("/api/canary/run", Api.object());
        JsonNode canary = operator.get("/api/canary/" + id);
        Terminal.say("Did anyone touch the bait key " + canary.path("label").asText() + "? Its state is "
                + canary.path("state").asText() + ".");
        canary.findValuesAsText("detail").forEach(detail -> Terminal.say("  " + detail));
        Terminal.say("");
    }
}
