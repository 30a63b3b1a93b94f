package dev.counterfoil.cli.terminal;

import picocli.CommandLine.Command;
import org.jspecify.annotations.Nullable;
import java.util.Objects;

import picocli.AutoComplete;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
@Command(
        name = "completion",
        description = "Print a script that completes these commands in Bash and Zsh.",
        footer = {"", "Example:", "  source <(counterfoil completion)"})
public final class CompletionCommand implements Runnable {
    @Spec
    @Nullable
    CommandSpec own;

    @Override
    public void run() {
        Terminal.sayVetted(AutoComplete.bash("counterfoil", Objects.requireNonNull(own).root().commandLine()));
    }
}
