package dev.counterfoil.cli.decide;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.core.decision.Choice;
import dev.counterfoil.core.decision.Claim;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.decision.RiskBand;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Usd;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what is decided. */
final class DecisionOptions {
    @Option(names = "--action-id", paramLabel = "ID", required = true, description = "Your name for this action.")
    String actionId = "";

    @Option(names = "--decision", paramLabel = "SEND|NO_SEND|DEFER", description = "Default: ${DEFAULT-VALUE}.")
    Choice choice = Choice.SEND;

    @Option(
            names = "--risk-band",
            paramLabel = "BAND",
            description =
                    "under-10 (the default), under-100, under-1000, over-1000 or irreversible. The floor can raise it.")
    String band = RiskBand.UNDER_10.toString();

    @Option(names = "--amount-usd", paramLabel = "USD", description = "Sets the band's floor.")
    @Nullable
    String amount;

    @Option(
            names = "--reversible",
            paramLabel = "true|false",
            arity = "1",
            description = "false makes the band irreversible.")
    @Nullable
    Boolean reversible;

    @Option(
            names = "--evidence",
            paramLabel = "CLASS",
            split = ",",
            description = "A class of evidence that it rests on.")
    List<String> evidence = new ArrayList<>();

    @Option(names = "--source", paramLabel = "NAME=VERSION", description = "A source that was consulted.")
    Map<String, String> sources = new LinkedHashMap<>();

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why not; NO_SEND needs it.")
    @Nullable
    String reason;

    @Option(
            names = "--claim",
            paramLabel = "FILE",
            description = "What the action will be, as JSON. It needs --proposal.")
    @Nullable
    Path claimFile;

    @Option(
            names = "--proposal",
            paramLabel = "FILE",
            description = "The action as it now stands, to be held against the claim.")
    @Nullable
    Path proposalFile;

    /** The command is named by its hash, since its arguments may hold a secret. */
    Decision decision(List<String> command) {
        Map<String, String> refs = new HashMap<>(sources);
        if (!command.isEmpty()) {
            refs.put(
                    "command_sha256",
                    HexFormat.of()
                            .formatHex(Hashes.sha256(String.join("\0", command).getBytes(UTF_8))));
        }
        return new Decision(
                actionId,
                choice,
                option("--risk-band", band, RiskBand::parse),
                evidence,
                refs,
                reason,
                amount == null ? null : option("--amount-usd", amount, Usd::parse),
                reversible,
                claimFile == null ? null : TextFile.json(claimFile, Claim.class));
    }

    @Nullable
    Proposal proposal() {
        if (choice == Choice.SEND && (claimFile == null) != (proposalFile == null)) {
            throw new InvalidInput("--claim and --proposal go together");
        }
        return proposalFile == null ? null : TextFile.json(proposalFile, Proposal.class);
    }

    private static <T> T option(String name, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (InvalidInput invalid) {
            throw invalid.in(name);
        }
    }
}
