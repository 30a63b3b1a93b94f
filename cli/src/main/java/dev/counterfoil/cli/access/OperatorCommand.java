package dev.counterfoil.cli.access;

import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "operator", description = "Create operators; for admins.")
public final class OperatorCommand {
    @Command(name = "create", description = "Create an operator, and print its first token once.")
    void create(@Parameters(paramLabel = "NAME") String name, @Mixin ClientOptions client) {
        client.print(client.admin().post("/api/operators", Api.object().put("name", name)), TokenCommand::reveal);
    }
}
