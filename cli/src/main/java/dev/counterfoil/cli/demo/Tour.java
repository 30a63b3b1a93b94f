package dev.counterfoil.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.Credentials;
import dev.counterfoil.cli.client.DataFolder;
import dev.counterfoil.cli.gate.CheckCommand;
import dev.counterfoil.cli.serve.Supervisor;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.devnet.Cast;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What the demo prints. The questions are fixed; every answer comes from the running server. */
record Tour(Credentials credentials, Cast cast) {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Asking about a registration is what makes the indexer track its wallet. */
    void awaitHistory(Supervisor supervisor) {
        Cast.Agents agents = cast.agents();
        Instant deadline = Instant.now().plus(PATIENCE);
        supervisor.await(() -> {
            if (Instant.now().isAfter(deadline)) {
                throw new Failure("the story's history is still not indexed; see server.log in the demo's folder");
            }
            return List.of(agents.steady(), agents.drained(), agents.exposed()).stream()
                            .filter(agent -> !indexed(agent))
                            .count()
                    == 0;
        });
    }

    void showAnswers() {
        Cast.Payees payees = cast.payees();
        Terminal.say("");
        Terminal.say("The agent \"steady\" has bought from the same few sellers for 120 days. May it pay...");
        show("its usual seller", payees.known(), "0.25");
        show("a stranger, far more than it ever sent", payees.fresh(), "250");
        show("an address that the issuer froze", payees.frozen(), "0.25");
        show("a stolen wallet that is swept to a thief", payees.sweeper(), "0.25");
        show("an address made to look like its usual seller", payees.lookAlike(), "0.25");
        Terminal.say("");
    }

    void suggest(DataFolder folder) {
        Cast.Payees payees = cast.payees();
        Terminal.say("Try, in another terminal:");
        for (String words : List.of(
                "check steady " + payees.forwarder() + " 20",
                "agent enrol shopper --wallet " + cast.agents().steady().wallet(),
                "policy put daily --budget 1 --period P1D --agent shopper",
                "check shopper " + payees.known() + " 0.75",
                "check shopper " + payees.known() + " 0.75",
                "agent budget shopper")) {
            Terminal.say("  " + Terminal.command(words, folder.path()));
        }
        Terminal.say("");
        Terminal.say("Tokens, addresses and the chain's URL are in " + folder.demoFile());
        Terminal.say("The demo is ready at " + credentials.url()
                + " (sign in to /desk with the operator token). Ctrl-C stops it.");
    }

    private boolean indexed(Cast.Agent agent) {
        try {
            return check(agent, cast.payees().known(), "0.25")
                    .at("/index/history/complete")
                    .asBoolean();
        } catch (InvalidInput notYetRegistered) {
            return false;
        }
    }

    private void show(String whom, Address payee, String usd) {
        Terminal.say("");
        Terminal.say("... $" + usd + " to " + whom + " (" + payee + ")?");
        CheckCommand.describe(check(cast.agents().steady(), payee, usd));
    }

    private JsonNode check(Cast.Agent agent, Address payee, String usd) {
        var request = Api.object()
                .put("agent", Long.toString(agent.id()))
                .put("payee", payee.toString())
                .put("amount_usd", usd);
        return credentials.operator().post("/api/gate/check", request);
    }
}
