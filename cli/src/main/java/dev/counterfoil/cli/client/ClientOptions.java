package dev.counterfoil.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.database.Database;
import dev.counterfoil.database.EmbeddedPostgres;
import java.io.IOException;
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
        return api(Credentials::operatorToken, true);
    }

    public Api admin() {
        return api(Credentials::adminToken, true);
    }

    /** For what anyone may read. */
    public Api reader() {
        return api(Credentials::operatorToken, false);
    }

    /** That caller at the signer: where COUNTERFOIL_SIGNER_URL or the data folder says, else behind the same URL. */
    public Api signer(Api caller) {
        return Environment.get("COUNTERFOIL_SIGNER_URL")
                .map(text -> Http.url(text, "COUNTERFOIL_SIGNER_URL").toString().replaceFirst("/+$", ""))
                .or(() -> folder().credentials()
                        .filter(saved -> saved.url().equals(caller.url()))
                        .map(Credentials::signerUrl))
                .map(caller::at)
                .orElse(caller);
    }

    public DataFolder folder() {
        return DataFolder.chosen(data);
    }

    public boolean knowsAServer() {
        return data != null
                || Environment.get("COUNTERFOIL_URL").isPresent()
                || folder().credentials().isPresent();
    }

    /** Where what was seen of this server's log is kept. */
    public Path seenFolder() {
        return Environment.get("COUNTERFOIL_URL")
                .filter(url -> folder().credentials()
                        .filter(saved -> saved.url().equals(url))
                        .isEmpty())
                .map(url -> folder().path()
                        .resolve("seen-"
                                + Http.url(url, "COUNTERFOIL_URL")
                                        .getAuthority()
                                        .replaceAll(".*@|[^\\w.-]", "_")))
                .orElseGet(() -> folder().ofServer().path().resolve("seen"));
    }

    /** The database that the flag names, else the environment, else the one that runs in the data folder. */
    public Database database(String flag) throws IOException {
        Optional<Database> embedded =
                flag.isEmpty() && Environment.get("COUNTERFOIL_DATABASE_URL").isEmpty()
                        ? EmbeddedPostgres.runningIn(folder().ofServer().postgres())
                        : Optional.empty();
        return embedded.orElseGet(() -> new Database(Environment.database(flag)));
    }

    public void print(JsonNode answer, Consumer<JsonNode> forPeople) {
        if (json) {
            Terminal.json(answer);
        } else {
            forPeople.accept(answer);
        }
    }

    private Api api(Function<Credentials, String> savedToken, boolean tokenMatters) {
        DataFolder folder = folder();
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
        if (token.isEmpty() && tokenMatters) {
            // An anonymous check holds nothing and knows no budget, which nobody should find out by accident.
            Terminal.note("COUNTERFOIL_TOKEN is not set, so this call is anonymous.");
        } else if (token.isPresent() && !token.get().matches("[!-~]+")) {
            throw new InvalidInput("a token is one word of ASCII").in("COUNTERFOIL_TOKEN");
        }
        return new Api(url, token.orElse(null));
    }
}
