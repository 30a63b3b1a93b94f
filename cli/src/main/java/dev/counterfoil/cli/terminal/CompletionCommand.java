package dev.counterfoil.cli.terminal;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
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
        Terminal.sayVetted(AutoComplete.bash(
                "counterfoil", Objects.requireNonNull(own).root().commandLine()));
    }
}
