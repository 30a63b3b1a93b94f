package dev.counterfoil.cli.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Ask whether an agent may pay. Exits 0 for allow or log, 3 for warn, 4 for block.",
        footer = {"", "Example:", "  counterfoil check shopper 0xPAYEE 0.05 --dry-run"})
public final class CheckCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "AGENT", description = "Enrolled name, wallet, token id or slug.")
    String agent = "";

    @Parameters(index = "1", paramLabel = "PAYEE", description = "Address to be paid.")
    String payee = "";

    @Parameters(index = "2", paramLabel = "USD", description = "Amount, such as 0.05.")
    String usd = "";

    @Option(names = "--policy", paramLabel = "NAME", description = "Policy to use instead of the agent's own.")
    @Nullable
    String policy;

    @Option(names = "--chain", paramLabel = "CHAIN", description = "Needed when the server follows several.")
    @Nullable
    String chain;

    @Option(names = "--dry-run", description = "Hold nothing against a budget.")
    boolean dryRun;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() {
        var request = Api.object().put("agent", agent).put("payee", payee).put("amount_usd", usd);
        if (policy != null) {
            request.put("policy_name", policy);
        }
        if (chain != null) {
            request.put("chain", chain);
        }
        if (dryRun) {
            request.put("dry_run", true);
        }
        JsonNode answer = client.operator().post("/api/gate/check", request);
        int exitCode =
                switch (answer.path("decision").asText()) {
                    case "allow", "log" -> 0;
                    case "warn" -> 3;
                    case "block" -> 4;
                    default -> throw new Failure("the server's answer holds no decision that this command knows");
                };
        client.print(answer, CheckCommand::describe);
        return exitCode;
    }

    /** Prints a check's answer: the decision first, then every reason. */
    public static void describe(JsonNode answer) {
        String decision = answer.path("decision").asText();
        String wouldBe = answer.hasNonNull("would_be") ? answer.path("would_be").asText() : decision;
        Terminal.say(decision.toUpperCase(Locale.ROOT)
                + (wouldBe.equals(decision) ? "" : " (in shadow; would be " + wouldBe + ")")
                + "  check " + answer.path("id").asText());
        for (JsonNode reason : answer.path("reasons")) {
            Terminal.say("  %-5s  %s: %s"
                    .formatted(
                            reason.path("level").asText(),
                            reason.path("code").asText(),
                            reason.path("detail").asText()));
        }
        if (answer.hasNonNull("hold")) {
            JsonNode hold = answer.path("hold");
            Terminal.say("  holds $%s until %s"
                    .formatted(
                            hold.path("amount_usd").asText(),
                            hold.path("expires_at").asText()));
        }
    }
}
