package dev.counterfoil.cli.proxy;

import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.core.value.InvalidInput;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** {@code ${NAME}} in a credential, which keeps it out of files and of the shell's history. */
final class Variables {
    /** Capitals only, so that a script's own template strings are left alone. */
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Z_][A-Z0-9_]*)}");

    private Variables() {}

    static Set<String> in(String text) {
        return VARIABLE.matcher(text).results().map(found -> found.group(1)).collect(Collectors.toSet());
    }

    static String expand(String text) {
        return VARIABLE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(Environment.get(found.group(1))
                        .orElseThrow(
                                () -> new InvalidInput("the environment variable " + found.group(1) + " is not set"))));
    }
}
