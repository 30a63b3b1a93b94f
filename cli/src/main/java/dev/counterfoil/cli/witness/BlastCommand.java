package dev.counterfoil.cli.witness;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "blast",
        description = "Show what a stolen key would move, for an agent or any address.",
        footer = {"", "Example:", "  counterfoil blast 0xWALLET"})
public final class BlastCommand implements Runnable {
    @Mixin
    About about = new About();

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public void run() {
        client.print(
                about.ask(client, "/api/blast?", about.agent.matches("0x\\p{XDigit}{40}") ? "wallet" : "agent"),
                answer -> {
                    if (answer.path("wallets").isEmpty()) {
                        Terminal.say("It has no wallet.");
                    }
                    answer.path("wallets").forEach(BlastCommand::describe);
                });
    }

    private static void describe(JsonNode wallet) {
        Terminal.say("%s would lose $%s, as of block %s (%s)."
                .formatted(
                        wallet.path("wallet").asText(),
                        Terminal.text(wallet.path("total_usd")),
                        wallet.path("block"),
                        Terminal.text(wallet.path("measured_at"))));
        if (wallet.hasNonNull("delegate")) {
            Terminal.say("It is delegated to " + wallet.path("delegate").asText()
                    + (wallet.path("sweeper").asBoolean() ? ", a sweeper." : "."));
        }
        Terminal.table(wallet.path("balances"), "symbol", "usd", "exposed_usd", "token");
        if (!wallet.path("allowances").isEmpty()) {
            Terminal.say("Open allowances; --json has the transaction that revokes each:");
            Terminal.table(wallet.path("allowances"), "symbol", "spender", "spender_kind", "unlimited", "exposed_usd");
        }
        wallet.path("not_seen").forEach(gap -> Terminal.say("Not seen: " + Terminal.text(gap)));
    }
}
