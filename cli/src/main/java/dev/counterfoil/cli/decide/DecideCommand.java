package dev.counterfoil.cli.decide;

import dev.counterfoil.cli.Counterfoil;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.cli.client.Http;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.client.DecisionLog;
import dev.counterfoil.core.decision.Admission;
import dev.counterfoil.core.decision.Choice;
import dev.counterfoil.core.decision.Closing;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "decide",
        sortOptions = false,
        showEndOfOptionsDelimiterInUsageHelp = true,
        description = "Commit a decision, and only then run the command: for SEND, and if its claim is admitted. "
                + "The exit code is the command's, or 4 if it was not let through.",
        footer = {"", "Example:", "  counterfoil decide --action-id refund-17 --amount-usd 42 -- ./refund.sh"})
public final class DecideCommand implements Callable<Integer> {
    @Mixin
    DecisionOptions options = new DecisionOptions();

    @Option(
            names = "--log",
            paramLabel = "FILE",
            description = "Default: DECISION_GATE_LOG_PATH, or decision_gate.log.jsonl.")
    @Nullable
    Path logFile;

    @Option(names = "--local", description = "Use no server of your own, even if one is known.")
    boolean local;

    @Option(names = "--agent", paramLabel = "NAME", description = "With an operator token: whose chain to write to.")
    @Nullable
    String agent;

    @Option(
            names = "--verifier",
            paramLabel = "URL",
            description =
                    "Another party's deployment, which must admit it too. Its token is COUNTERFOIL_VERIFIER_TOKEN.")
    @Nullable
    String verifier;

    @Option(names = "--verifier-keys", paramLabel = "FILE", description = "Its /log/keys. Default: as it serves them.")
    @Nullable
    Path verifierKeys;

    @Option(
            names = "--receipt",
            paramLabel = "FILE",
            description = "Save the signed admission: the verifier's, if there is one.")
    @Nullable
    Path receiptFile;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Parameters(paramLabel = "COMMAND", description = "What to run, after --.")
    List<String> command = new ArrayList<>();

    private final List<Remote> remotes = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        Decision decision = options.decision(command);
        Proposal proposal = options.proposal();
        Api own = local || !client.knowsAServer() ? null : client.operator();
        Api other = verifier == null ? null : verifier(verifier, proposal);
        if (decision.decision() == Choice.SEND && command.isEmpty()) {
            throw new InvalidInput("a SEND needs its command, after --");
        }
        var log = logFile == null ? DecisionLog.fromEnvironment() : new DecisionLog(logFile);

        // Nothing has run, and nothing will unless this entry is on disk.
        Link entry = log.commit(decision);
        Terminal.note("Committed %s as %s, entry %s".formatted(decision.decision(), decision.band(), entry.hash()));
        Optional<String> objection;
        try {
            objection = admit(own, other, decision, entry, proposal);
        } catch (RuntimeException | IOException unanswered) {
            if (entry.isSend()) {
                close(log, entry, new Closing("not run", Closing.Status.FAILED, "a server did not commit or admit it"));
            }
            throw unanswered;
        }
        if (!entry.isSend()) {
            return Counterfoil.DOES_NOT_HOLD;
        } else if (objection.isPresent()) {
            Terminal.note("Refused, so the command was not run: " + objection.get());
            close(log, entry, new Closing("not run", Closing.Status.FAILED, "refused at admission"));
            return Counterfoil.DOES_NOT_HOLD;
        }
        return run(log, entry);
    }

    /** Commits it with each server, and gives why its action may not run, if it may not. */
    private Optional<String> admit(
            @Nullable Api own, @Nullable Api other, Decision decision, Link entry, @Nullable Proposal proposal)
            throws IOException {
        if (own != null) {
            remotes.add(Remote.commit(own, agent, decision, entry));
        }
        if (other != null) {
            remotes.add(Remote.commit(other, null, decision, entry));
        }
        if (proposal == null || !entry.isSend()) {
            return Optional.of("a server wants it admitted; give --claim and --proposal")
                    .filter(why -> remotes.stream().anyMatch(Remote::admissionRequired));
        } else if (remotes.isEmpty()) {
            return DecisionLog.objection(entry, decision, proposal);
        }
        for (Remote remote : remotes) {
            boolean pinned = verifierKeys != null && remote.api().equals(other);
            Remote.Admitted admitted =
                    remote.admit(entry, proposal, verifierKeys != null && pinned ? TextFile.keys(verifierKeys) : null);
            if (receiptFile != null) {
                PrivateFiles.write(receiptFile, Json.write(admitted.answer()));
            }
            if (admitted.admission().verdict() != Admission.Verdict.PASS) {
                return Optional.of(admitted.admission().objections());
            }
            Terminal.note("Admitted, record " + admitted.answer().path("id").asText());
        }
        return Optional.empty();
    }

    private int run(DecisionLog log, Link entry) {
        var builder = new ProcessBuilder(command).inheritIO();
        builder.environment().put("COUNTERFOIL_DECISION", entry.hash());
        // With this, the command could commit and admit whatever it liked in the verifier's name.
        builder.environment().remove("COUNTERFOIL_VERIFIER_TOKEN");
        int exitCode;
        try {
            exitCode = builder.start().onExit().join().exitValue();
        } catch (IOException unstarted) {
            close(log, entry, new Closing("not run", Closing.Status.FAILED, "the command could not be started"));
            throw new Failure(String.valueOf(unstarted.getMessage()));
        }
        close(
                log,
                entry,
                new Closing("exit " + exitCode, exitCode == 0 ? Closing.Status.DONE : Closing.Status.FAILED, null));
        return exitCode;
    }

    /** A failure here changes no exit code: a caller that took it for the command's might run the command again. */
    private void close(DecisionLog log, Link entry, Closing closing) {
        try {
            log.closeOwn(entry, closing);
        } catch (IOException | Unproven unwritten) {
            Terminal.complain("the outcome (" + closing.outcomeRef() + ") is not in " + log.file() + ": "
                    + unwritten.getMessage());
        }
        for (Remote remote : remotes) {
            try {
                remote.close(closing);
            } catch (Failure | InvalidInput unsent) {
                Terminal.complain(
                        "the outcome of " + remote.entryHash() + " did not reach its server: " + unsent.getMessage());
            }
        }
    }

    private Api verifier(String url, @Nullable Proposal proposal) {
        if (proposal == null && options.choice == Choice.SEND) {
            throw new InvalidInput("--verifier needs --claim and --proposal to admit");
        }
        String token = Environment.get("COUNTERFOIL_VERIFIER_TOKEN")
                .orElseThrow(() -> new InvalidInput(
                        "--verifier needs COUNTERFOIL_VERIFIER_TOKEN, a key that its operator gave you"));
        return new Api(Http.url(url, "--verifier").toString().replaceFirst("/+$", ""), token);
    }
}
