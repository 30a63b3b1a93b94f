package dev.counterfoil.cli.verify;

import picocli.CommandLine.Command;

@Command(
        name = "verify",
        description = "Check a signed document offline. Exit 0 if it holds, 4 if it does not.",
        subcommands = VerifyPassCommand.class)
public final class VerifyCommand {
    static final int DOES_NOT_HOLD = 4;
}
