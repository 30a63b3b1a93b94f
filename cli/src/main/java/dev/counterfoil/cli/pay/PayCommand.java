package dev.counterfoil.cli.pay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "pay",
        description = "Give agents wallets at the signer, and see and approve their payments.",
        footer = {"", "Examples:", "  counterfoil pay wallet shopper", "  counterfoil pay list --state pending"})
public final class PayCommand {
    private static final String WALLETS = "/api/pay/wallets";

    @Command(
            name = "wallet",
            sortOptions = false,
            description = "Give an enrolled agent a wallet, or show the one it has.")
    void wallet(
            @Parameters(paramLabel = "AGENT") String agent,
            @Option(
                            names = "--approvals",
                            paramLabel = "N",
                            description = "How many operator tokens must approve a warned payment (1 at first).")
                    @Nullable
                    Integer approvals,
            @Option(names = "--import", paramLabel = "FILE", description = "Use the key in this keystore file.")
                    @Nullable
                    Path keystore,
            @Option(
                            names = "--password-file",
                            paramLabel = "FILE",
                            description = "Its first line opens that file; - for stdin.")
                    @Nullable
                    Path password,
            @Mixin ClientOptions client) {
        ObjectNode wanted = Api.object().put("agent", agent).put("approvals", approvals);
        if ((keystore == null) != (password == null)) {
            throw new InvalidInput("give both --import and --password-file, or neither");
        } else if (keystore != null && password != null) {
            wanted.put("password", TextFile.read(password).lines().findFirst().orElse(""))
                    .set("keystore", TextFile.parse(keystore, text -> Json.readUnquoted(text.getBytes(UTF_8))));
        }
        client.print(client.signer(client.operator()).post(WALLETS, wanted), wallet -> {
            Terminal.say("%s pays from %s."
                    .formatted(
                            agent,
                            Address.parse(wallet.path("address").asText()).checksummed()));
            Terminal.note("Send it USDC; it needs no gas. Nothing is signed until its policy has a budget: "
                    + Terminal.command("policy put NAME --budget 5 --period P1D --agent " + agent));
        });
    }

    @Command(name = "wallets", description = "List the wallets.")
    void wallets(@Mixin ClientOptions client) {
        client.print(
                client.signer(client.operator()).list(WALLETS),
                page -> Terminal.table(page.path("items"), "agent", "address", "approvals"));
    }

    @Command(name = "list", description = "Show the newest payments.")
    void list(
            @Option(names = "--agent", paramLabel = "NAME", defaultValue = "") String agent,
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            defaultValue = "",
                            description = "Such as pending, signed or settled.")
                    String state,
            @Mixin ClientOptions client) {
        String query = "?agent=" + Api.escape(agent) + "&state=" + Api.escape(state);
        client.print(client.signer(client.operator()).get("/api/pay/payments" + query), page -> {
            for (JsonNode payment : page.path("items")) {
                ((ObjectNode) payment)
                        .put("reasons", String.join("; ", payment.path("gate").findValuesAsText("detail")))
                        .setAll((ObjectNode) payment.path("order"));
            }
            Terminal.table(page.path("items"), "id", "state", "agent", "amount_usd", "payee", "reasons");
        });
    }

    @Command(name = "approve", description = "Approve a payment that the Gate warned of.")
    void approve(@Parameters(paramLabel = "ID") UUID id, @Mixin ClientOptions client) {
        rule(id, true, client);
    }

    @Command(name = "refuse", description = "Refuse a payment that awaits approval.")
    void refuse(@Parameters(paramLabel = "ID") UUID id, @Mixin ClientOptions client) {
        rule(id, false, client);
    }

    private static void rule(UUID id, boolean approve, ClientOptions client) {
        client.print(
                client.signer(client.operator())
                        .post("/api/pay/approvals/" + id, Api.object().put("approve", approve)),
                payment -> Terminal.say("The payment of $%s to %s is %s%s."
                        .formatted(
                                payment.at("/order/amount_usd").asText(),
                                payment.at("/order/payee").asText(),
                                payment.path("state").asText(),
                                approve
                                        ? ", with %d of %s approvals"
                                                .formatted(
                                                        payment.at("/approval/by")
                                                                .size(),
                                                        payment.at("/approval/needed"))
                                        : "")));
    }
}
