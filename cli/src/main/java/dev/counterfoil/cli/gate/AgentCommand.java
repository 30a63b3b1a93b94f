package dev.counterfoil.cli.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "agent",
        description = "Enrol, inspect and pause agents.",
        footer = {
            "",
            "Examples:",
            "  counterfoil agent enrol shopper --wallet 0xWALLET",
            "  counterfoil agent budget shopper"
        })
public final class AgentCommand {
    private static final String[] FIELDS = {"name", "policy_name", "paused", "backfilled", "wallets"};

    @Command(name = "enrol", aliases = "enroll", description = "Enrol an agent, and print its key once.")
    void enrol(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--wallet", paramLabel = "ADDRESS", description = "A wallet it pays from; repeatable.")
                    @Nullable
                    List<String> wallets,
            @Option(names = "--policy", paramLabel = "NAME", description = "Its policy (default: recommended).")
                    @Nullable
                    String policy,
            @Mixin ClientOptions client) {
        var request = Api.object().put("name", name);
        var list = request.putArray("wallets");
        if (wallets != null) {
            wallets.forEach(list::add);
        }
        if (policy != null) {
            request.put("policy_name", policy);
        }
        client.print(client.operator().post("/api/agents", request), agent -> {
            describe(agent);
            Terminal.say("key          " + agent.path("key").asText());
            Terminal.note("The key is shown only now. It lets the agent ask the Gate, and change nothing.");
        });
    }

    @Command(name = "list", description = "List your agents.")
    void list(@Mixin ClientOptions client) {
        client.print(client.operator().list("/api/agents"), page -> Terminal.table(page.path("items"), FIELDS));
    }

    @Command(name = "show", description = "Show one agent.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin ClientOptions client) {
        client.print(client.operator().get(path(name)), AgentCommand::describe);
    }

    @Command(name = "budget", description = "Show what is spent, held and left.")
    void budget(@Parameters(paramLabel = "NAME") String name, @Mixin ClientOptions client) {
        client.print(client.operator().get(path(name) + "/budget"), answer -> {
            if (answer.path("budgets").isEmpty()) {
                Terminal.say(name + "'s policy sets no budget.");
            } else {
                Terminal.table(answer.path("budgets"), "per", "period", "max_usd", "spent_usd", "held_usd", "left_usd");
            }
        });
    }

    @Command(name = "pause", description = "Block every check of an agent.")
    void pause(@Parameters(paramLabel = "NAME") String name, @Mixin ClientOptions client) {
        client.print(client.operator().send("POST", path(name) + "/pause", null), AgentCommand::describe);
    }

    @Command(name = "resume", description = "End a pause.")
    void resume(@Parameters(paramLabel = "NAME") String name, @Mixin ClientOptions client) {
        client.print(client.operator().send("POST", path(name) + "/resume", null), AgentCommand::describe);
    }

    static String path(String name) {
        return "/api/agents/" + Api.escape(name);
    }

    private static void describe(JsonNode agent) {
        for (String field : FIELDS) {
            Terminal.say("%-12s %s".formatted(field, Terminal.text(agent.path(field))));
        }
    }
}
