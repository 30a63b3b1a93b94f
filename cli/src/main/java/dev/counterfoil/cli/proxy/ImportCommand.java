package dev.counterfoil.cli.proxy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.core.value.InvalidInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Bring in the routes and rules of a t8engine.toml. $${VAR} is read from the environment.")
final class ImportCommand implements Runnable {
    @Parameters(paramLabel = "FILE")
    Path file = Path.of("t8engine.toml");

    @Option(
            names = "--agent",
            paramLabel = "NAME",
            split = ",",
            defaultValue = "*",
            description = "Who may use the routes (default: all your agents).")
    List<String> agents = new ArrayList<>();

    @Mixin
    ClientOptions client = new ClientOptions();

    /** Rules go first, so that no route is open before what guards it. A second run stores new versions of the same. */
    @Override
    public void run() {
        T8File found = TextFile.parse(file, text -> T8File.parse(text, agents));
        Api api = client.operator();
        ObjectNode stored = Api.object();
        store(api, ProxyCommand.RULES, found.rules(), stored.putArray("rules"));
        store(api, ProxyCommand.CONNECTIONS, found.connections(), stored.putArray("connections"));
        client.print(stored, all -> {
            Terminal.table(all.path("connections"), "name", "version", "prefix", "agents", "header_names");
            Terminal.say("");
            Terminal.table(all.path("rules"), "name", "version", "on_error");
        });
        Terminal.note(
                "Unlike T8, which allows by default: a rule that fails denies, and a host with no connection is refused.");
        Terminal.note("Agents need keys from: " + Terminal.command("agent enrol NAME"));
    }

    private static void store(Api api, String path, Map<String, ObjectNode> settings, ArrayNode stored) {
        settings.forEach((name, setting) -> {
            try {
                stored.add(api.send("PUT", path + "/" + name, setting));
            } catch (InvalidInput refused) {
                throw new InvalidInput(name + ": " + refused.getMessage()
                        + ". What came before it was stored; mend it and import again.");
            }
        });
    }
}
