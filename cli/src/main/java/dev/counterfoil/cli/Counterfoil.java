package dev.counterfoil.cli;

import dev.counterfoil.cli.access.MigrateCommand;
import dev.counterfoil.cli.access.OperatorCommand;
import dev.counterfoil.cli.access.TokenCommand;
import dev.counterfoil.cli.canary.AlertCommand;
import dev.counterfoil.cli.canary.CanaryCommand;
import dev.counterfoil.cli.decide.DecideCommand;
import dev.counterfoil.cli.decide.Summaries;
import dev.counterfoil.cli.demo.DemoCommand;
import dev.counterfoil.cli.gate.AgentCommand;
import dev.counterfoil.cli.gate.CheckCommand;
import dev.counterfoil.cli.gate.PolicyCommand;
import dev.counterfoil.cli.inputs.InputsCommand;
import dev.counterfoil.cli.ledger.AnchorCommand;
import dev.counterfoil.cli.ledger.ArchiveCommand;
import dev.counterfoil.cli.ledger.AuditCommand;
import dev.counterfoil.cli.ledger.EvidenceCommand;
import dev.counterfoil.cli.pay.PayCommand;
import dev.counterfoil.cli.proxy.ProxyCommand;
import dev.counterfoil.cli.serve.ServeCommand;
import dev.counterfoil.cli.terminal.CompletionCommand;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.cli.verify.VerifyCommand;
import dev.counterfoil.cli.watch.WatchCommand;
import dev.counterfoil.cli.witness.BlastCommand;
import dev.counterfoil.cli.witness.PassCommand;
import dev.counterfoil.cli.witness.ScoreCommand;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.database.DatabaseException;
import dev.counterfoil.devnet.DevnetFailure;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code counterfoil} command. */
@Command(
        name = "counterfoil",
        description = "Answers: can this agent pay this address, now, this much?",
        subcommands = {
            DemoCommand.class,
            ServeCommand.class,
            CheckCommand.class,
            VerifyCommand.class,
            InputsCommand.class,
            AgentCommand.class,
            PolicyCommand.class,
            ScoreCommand.class,
            PassCommand.class,
            BlastCommand.class,
            WatchCommand.class,
            CanaryCommand.class,
            AlertCommand.class,
            ProxyCommand.class,
            PayCommand.class,
            TokenCommand.class,
            OperatorCommand.class,
            DecideCommand.class,
            Summaries.class,
            EvidenceCommand.class,
            AuditCommand.class,
            AnchorCommand.class,
            ArchiveCommand.class,
            MigrateCommand.class,
            CompletionCommand.class
        },
        footer = {
            "",
            "Examples:",
            "  counterfoil demo",
            "  counterfoil serve --rpc https://your-node.example",
            "  counterfoil agent enrol shopper --wallet 0xWALLET",
            "  counterfoil check shopper 0xPAYEE 0.05",
            "",
            "Exit codes: 0 done or allowed, 1 failure, 2 bad usage or input, 3 warned, 4 blocked or does not hold."
        })
public final class Counterfoil {
    /** The exit code of a payment that is blocked, an action that is refused, and a proof that fails. */
    public static final int DOES_NOT_HOLD = 4;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        int exitCode = new CommandLine(new Counterfoil())
                // An agent's name may come from a stranger, and "@name" must not read a file.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure))
                .execute(arguments);
        // Ends the HTTP client's selector thread, for which an exiting JVM would wait 300 ms.
        Thread.currentThread().getThreadGroup().interrupt();
        System.exit(exitCode);
    }

    /** Says what went wrong and returns the exit code. Only a fault of our own gets a stack trace. */
    private static int explain(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return explain(failure.getCause());
        } else if (failure instanceof InvalidInput) {
            Terminal.complain(String.valueOf(failure.getMessage()));
            return CommandLine.ExitCode.USAGE;
        } else if (failure instanceof Unproven) {
            Terminal.complain(String.valueOf(failure.getMessage()));
            return DOES_NOT_HOLD;
        } else if (failure instanceof Failure
                || failure instanceof DatabaseException
                || failure instanceof DevnetFailure) {
            Terminal.complain(String.valueOf(failure.getMessage()));
        } else if (failure instanceof IOException || failure instanceof SQLException) {
            Terminal.complain(failure.toString());
        } else {
            failure.printStackTrace();
        }
        return CommandLine.ExitCode.SOFTWARE;
    }
}
