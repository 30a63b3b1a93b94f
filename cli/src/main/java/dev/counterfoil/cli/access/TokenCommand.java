package dev.counterfoil.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", description = "Create, list and revoke tokens.", subcommands = CreateTokenCommand.class)
public final class TokenCommand {
    private static final String AS_ADMIN = "Act with the data folder's admin token.";

    @Command(name = "list", description = "List tokens. Their secrets are not stored.")
    void list(@Option(names = "--admin", description = AS_ADMIN) boolean admin, @Mixin ClientOptions client) {
        client.print(
                (admin ? client.admin() : client.operator()).list("/api/tokens"),
                page -> Terminal.table(
                        page.path("items"), "id", "role", "operator", "agent", "label", "created_at", "revoked_at"));
    }

    @Command(name = "revoke", description = "Revoke a token.")
    void revoke(
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--admin", description = AS_ADMIN) boolean admin,
            @Mixin ClientOptions client) {
        (admin ? client.admin() : client.operator()).send("DELETE", "/api/tokens/" + Api.escape(id), null);
        client.print(Api.object().put("id", id).put("revoked", true), answer -> Terminal.say("Revoked " + id + "."));
    }

    /** The secret alone goes to stdout, so that a script can capture it. */
    static void reveal(JsonNode created) {
        Terminal.say(created.path("token").asText());
        Terminal.note("The token is shown only now.");
    }
}
