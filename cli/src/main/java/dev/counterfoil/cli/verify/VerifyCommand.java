package dev.counterfoil.cli.verify;

import picocli.CommandLine.Command;

@Command(
        name = "verify",
        description = "Check a Pass, a receipt or a decision log offline. Exit 0 if it holds, 4 if it does not.",
        subcommands = {VerifyPassCommand.class, VerifyReceiptCommand.class, VerifyChainCommand.class})
public final class VerifyCommand {}
