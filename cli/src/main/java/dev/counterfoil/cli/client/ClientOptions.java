package dev.counterfoil.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.InvalidInput;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What every command that calls the server shares: finding the server, and printing its answer. */
public final class ClientOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Data folder that names the server (default: COUNTERFOIL_DATA or ~/.counterfoil). "
                    + "COUNTERFOIL_URL and COUNTERFOIL_TOKEN come first.")
    @Nullable
    Path data;

    @Option(names = "--json", description = "Print the API's answer.")
    boolean json;

    public Api operator() {
        return api(Credentials::operatorToken);
    }

    public Api admin() {
        return api(Credentials::adminToken);
    }

    public void print(JsonNode answer, Consumer<JsonNode> forPeople) {
        if (json) {
            Terminal.json(answer);
        } else {
            forPeople.accept(answer);
        }
    }

    private Api api(Function<Credentials, String> savedToken) {
        DataFolder folder = DataFolder.chosen(data);
        String url = Environment.get("COUNTERFOIL_URL")
                .map(text -> Http.url(text, "COUNTERFOIL_URL").toString().replaceFirst("/+$", ""))
                .or(() -> folder.credentials().map(Credentials::url))
                .orElseThrow(() -> new InvalidInput("no server is known in " + folder.path() + "; start one with `"
                        + Terminal.command("serve --rpc URL") + "`, or set COUNTERFOIL_URL"));
        Optional<String> token = Environment.get("COUNTERFOIL_TOKEN")
                // A saved token goes only to the server that issued it.
                .or(() -> folder.credentials()
                        .filter(saved -> saved.url().equals(url))
                        .map(savedToken));
        if (token.isEmpty()) {
            // An anonymous check holds nothing and knows no budget, which nobody should find out by accident.
            Terminal.note("COUNTERFOIL_TOKEN is not set, so this call is anonymous.");
        } else if (!token.get().matches("[!-~]+")) {
            throw new InvalidInput("a token is one word of ASCII").in("COUNTERFOIL_TOKEN");
        }
        return new Api(url, token.orElse(null));
    }
}
