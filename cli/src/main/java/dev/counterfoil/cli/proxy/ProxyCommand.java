package dev.counterfoil.cli.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.Counterfoil;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "proxy",
        description = "Set the proxy's connections and rules, and see its calls.",
        subcommands = ImportCommand.class,
        footer = {
            "",
            "Examples:",
            "  counterfoil proxy connect shop https://shop.example --agent shopper --pay",
            "  counterfoil proxy calls"
        })
public final class ProxyCommand {
    static final String CONNECTIONS = "/api/proxy/connections";
    static final String RULES = "/api/proxy/rules";

    @Command(name = "connect", sortOptions = false, description = "Store a connection.")
    void connect(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "PREFIX", description = "Such as https://api.example.com/v1.")
                    String prefix,
            @Option(
                            names = "--agent",
                            paramLabel = "NAME",
                            required = true,
                            split = ",",
                            description = "Who may use it; a name may end in *.")
                    List<String> agents,
            @Option(
                            names = "--header",
                            paramLabel = "'NAME: VALUE'",
                            description = "Its credential; repeatable. $${VAR} is read from the environment.")
                    @Nullable
                    List<String> headers,
            @Option(names = "--method", paramLabel = "NAME", split = ",", description = "Allow only these methods.")
                    @Nullable
                    List<String> methods,
            @Option(names = "--tool", paramLabel = "NAME", split = ",", description = "Allow only these MCP tools.")
                    @Nullable
                    List<String> tools,
            @Option(
                            names = "--admit",
                            paramLabel = "TOOL[=ARGUMENT]",
                            split = ",",
                            description = "These tools need an admitted decision.")
                    @Nullable
                    List<String> admit,
            @Option(names = "--pay", description = "Pay its x402 challenges through the signer.") boolean pay,
            @Mixin ClientOptions client) {
        ObjectNode wanted = Api.object()
                .put("prefix", prefix)
                .putPOJO("agents", agents)
                .putPOJO("methods", methods)
                .putPOJO("tools", tools)
                .putPOJO("admit", admit)
                .put("pay", pay);
        for (String header : Objects.requireNonNullElse(headers, List.<String>of())) {
            String[] parts = header.split(":", 2);
            if (parts.length < 2) {
                throw new InvalidInput("expected NAME: VALUE").in("--header");
            }
            wanted.withObjectProperty("headers").put(parts[0].strip(), Variables.expand(parts[1]));
        }
        client.print(
                client.operator().send("PUT", CONNECTIONS + "/" + Api.escape(name), wanted),
                stored -> told("Connection", stored));
    }

    @Command(name = "rule", sortOptions = false, description = "Store a JavaScript rule.")
    void rule(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "FILE", description = "With a function rule(ctx); - for stdin.")
                    Path file,
            @Option(names = "--connection", paramLabel = "NAME", split = ",", description = "Default: all.") @Nullable
                    List<String> connections,
            @Option(names = "--shadow", description = "Record what it says, and deny nothing.") boolean shadow,
            @Option(
                            names = "--on-error",
                            paramLabel = "ACTION",
                            defaultValue = "deny",
                            description = "deny (the default) or allow.")
                    String onError,
            @Mixin ClientOptions client) {
        var source = Api.object()
                .put("script", TextFile.read(file))
                .putPOJO("connections", connections)
                .put("shadow", shadow)
                .put("on_error", onError);
        client.print(
                client.operator().send("PUT", RULES + "/" + Api.escape(name), source), stored -> told("Rule", stored));
    }

    @Command(
            name = "try",
            sortOptions = false,
            description = "Try a rule without storing it. With a context, exit 4 if it denies.")
    int tryRule(
            @Parameters(paramLabel = "FILE") Path file,
            @Option(
                            names = "--context",
                            paramLabel = "JSON",
                            description = "A sample ctx (default: the newest 1,000 recorded calls).")
                    @Nullable
                    String context,
            @Mixin ClientOptions client) {
        var test = Api.object().put("script", TextFile.read(file));
        if (context == null) {
            test.put("recorded", 1000);
        } else {
            test.set("context", Json.read(context.getBytes(UTF_8), JsonNode.class));
        }
        JsonNode tried = client.operator().post(RULES + "/draft/test", test);
        client.print(tried, answer -> {
            if (context == null) {
                Terminal.say(
                        "Of %s calls it would allow %s and deny %s; %s depend on arguments or a query, which are not kept."
                                .formatted(
                                        answer.path("tried"),
                                        answer.path("allowed"),
                                        answer.path("denied"),
                                        answer.path("depends")));
                Terminal.table(answer.path("calls"), "call", "action", "reason");
            } else {
                Terminal.say(answer.path("action").asText()
                        + (answer.has("reason") ? ": " + answer.path("reason").asText() : ""));
            }
        });
        return tried.path("action").asText().equals("deny") ? Counterfoil.DOES_NOT_HOLD : 0;
    }

    @Command(name = "list", description = "List your connections, and your rules in their order.")
    void list(@Mixin ClientOptions client) {
        Api api = client.operator();
        ObjectNode both = Api.object();
        both.set("connections", api.get(CONNECTIONS).path("items"));
        both.set("rules", api.get(RULES).path("items"));
        client.print(both, all -> {
            Terminal.table(
                    all.path("connections"),
                    "name",
                    "version",
                    "prefix",
                    "agents",
                    "header_names",
                    "methods",
                    "tools",
                    "pay");
            Terminal.say("");
            Terminal.table(all.path("rules"), "name", "version", "connections", "on_error", "shadow");
        });
    }

    enum What {
        CONNECTION,
        RULE
    }

    @Command(name = "remove", description = "Remove a connection or a rule.")
    void remove(
            @Parameters(index = "0", paramLabel = "connection|rule") What what,
            @Parameters(index = "1", paramLabel = "NAME") String name,
            @Mixin ClientOptions client) {
        client.print(
                client.operator()
                        .send("DELETE", (what == What.RULE ? RULES : CONNECTIONS) + "/" + Api.escape(name), null),
                gone -> Terminal.say("Removed " + name + "."));
    }

    @Command(name = "calls", description = "Show the newest recorded calls.")
    void calls(
            @Option(names = "--agent", paramLabel = "NAME", defaultValue = "") String agent,
            @Mixin ClientOptions client) {
        client.print(client.operator().get("/api/proxy/calls?agent=" + Api.escape(agent)), page -> {
            page.path("items").forEach(call -> ((ObjectNode) call)
                    .put("status", call.at("/outcome/status").asText("-")));
            Terminal.table(
                    page.path("items"),
                    "at",
                    "agent",
                    "method",
                    "origin",
                    "path",
                    "tool",
                    "decision",
                    "status",
                    "reason");
        });
    }

    private static void told(String what, JsonNode stored) {
        Terminal.say(
                "%s %s is at version %s.".formatted(what, stored.path("name").asText(), stored.path("version")));
    }
}
