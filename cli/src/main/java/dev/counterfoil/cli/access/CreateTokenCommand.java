package dev.counterfoil.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.database.Database;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "create", sortOptions = false, description = "Create a token, and print it once.")
final class CreateTokenCommand implements Runnable {
    @Option(names = "--role", paramLabel = "ROLE", description = "operator (default), auditor, agent or admin.")
    @Nullable
    String role;

    @Option(names = "--agent", paramLabel = "NAME", description = "Make a key for this agent.")
    @Nullable
    String agent;

    @Option(names = "--operator", paramLabel = "NAME", description = "Whose token it is; for admins.")
    @Nullable
    String operator;

    @Option(names = "--label", paramLabel = "TEXT", description = "A reminder of what it is for.")
    @Nullable
    String label;

    @Option(
            names = "--database",
            paramLabel = "URL",
            arity = "0..1",
            description = "Write an admin token straight to this database (or to COUNTERFOIL_DATABASE_URL).")
    @Nullable
    String database;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public void run() {
        client.print(database == null ? throughApi() : firstAdmin(database), TokenCommand::reveal);
    }

    private JsonNode throughApi() {
        String chosen = Objects.requireNonNullElse(role, agent == null ? "operator" : "agent");
        var request = Api.object()
                .put("role", chosen)
                .put("operator", operator)
                .put("agent", agent)
                .put("label", label);
        Api api = chosen.equals("admin") || operator != null ? client.admin() : client.operator();
        return api.post("/api/tokens", request);
    }

    private JsonNode firstAdmin(String url) {
        if (agent != null || operator != null || (role != null && !role.equals("admin"))) {
            throw new InvalidInput("--database makes only admin tokens; make the others through the server");
        }
        var secret = new Database(Environment.database(url))
                .createAdminToken(Objects.requireNonNullElse(label, "token create --database"));
        return Api.object().put("role", "admin").put("token", secret.text());
    }
}
