package dev.counterfoil.cli.witness;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.Counterfoil;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "pass",
        description = "Show an agent's Pass. Exit 4 if it does not hold.",
        footer = {"", "Example:", "  counterfoil pass shopper --json > pass.json"})
public final class PassCommand implements Callable<Integer> {
    @Mixin
    About about = new About();

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() {
        JsonNode pass = about.ask(client, "/api/pass?", "agent");
        boolean holds = pass.path("holds").asBoolean();
        client.print(pass, shown -> {
            Terminal.say(
                    holds
                            ? "Its Pass holds until " + pass.path("expires_at").asText() + "."
                            : "Its Pass does not hold.");
            Terminal.table(pass.path("checks"), "code", "result", "detail");
        });
        return holds ? 0 : Counterfoil.DOES_NOT_HOLD;
    }
}
