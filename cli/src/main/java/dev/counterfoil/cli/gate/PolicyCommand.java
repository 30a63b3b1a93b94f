package dev.counterfoil.cli.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "policy",
        description = "Store, inspect and backtest policies.",
        subcommands = PutPolicyCommand.class,
        footer = {
            "",
            "Examples:",
            "  counterfoil policy put daily --budget 50 --period P1D --agent shopper",
            "  counterfoil policy backtest daily --agent shopper"
        })
public final class PolicyCommand {
    @Command(name = "list", description = "List the policies you can use.")
    void list(@Mixin ClientOptions client) {
        client.print(
                client.operator().list("/api/gate/policies"),
                page -> Terminal.table(page.path("items"), "name", "version", "extends", "shadow"));
    }

    @Command(name = "show", description = "Show a policy's newest version.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin ClientOptions client) {
        client.print(client.operator().get(path(name)), PolicyCommand::describe);
    }

    @Command(name = "backtest", description = "Show what a policy would have said of an agent's past payments.")
    void backtest(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--agent", paramLabel = "AGENT", required = true, description = "Whose payments.")
                    String agent,
            @Option(names = "--chain", paramLabel = "CHAIN", description = "Needed when the server follows several.")
                    @Nullable
                    String chain,
            @Mixin ClientOptions client) {
        var request = Api.object().put("agent", agent);
        if (chain != null) {
            request.put("chain", chain);
        }
        client.print(client.operator().post(path(name) + "/backtest", request), report -> {
            Terminal.say(report.path("payments").asText() + " payments: " + Terminal.text(report.path("decisions")));
            Terminal.say("reasons: " + Terminal.text(report.path("reasons")));
            for (JsonNode payment : report.path("flagged")) {
                ((ObjectNode) payment).put("reasons", String.join(", ", payment.findValuesAsText("code")));
            }
            if (!report.path("flagged").isEmpty()) {
                Terminal.table(report.path("flagged"), "time", "decision", "amount_usd", "payee", "tx_hash", "reasons");
            }
            report.path("notes").forEach(note -> Terminal.say("note: " + Terminal.text(note)));
        });
    }

    static String path(String name) {
        return "/api/gate/policies/" + Api.escape(name);
    }

    static void describe(JsonNode policy) {
        Terminal.say("%s, version %s, extends %s%s"
                .formatted(
                        policy.path("name").asText(),
                        Terminal.text(policy.path("version")),
                        Terminal.text(policy.path("extends")),
                        policy.path("shadow").asBoolean() ? ", in shadow: it blocks nothing" : ""));
        policy.path("constraints").forEach(constraint -> Terminal.say("  " + constraint));
        if (policy.hasNonNull("shadow_report")) {
            JsonNode report = policy.path("shadow_report");
            Terminal.say("In shadow since %s, it would have blocked %s and warned on %s."
                    .formatted(
                            report.path("since").asText(),
                            report.path("would_block").asText(),
                            report.path("would_warn").asText()));
            Terminal.say("  reasons: " + Terminal.text(report.path("reasons")));
            Terminal.say("  newest checks: " + Terminal.text(report.path("newest")));
        }
    }
}
