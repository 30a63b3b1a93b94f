package dev.counterfoil.cli.watch;

import picocli.CommandLine.Command;

@Command(
        name = "watch",
        description = "Measure the Watch's scorer on payment histories, offline.",
        subcommands = {EvaluateCommand.class, SynthesizeCommand.class})
public final class WatchCommand {}
