package dev.counterfoil.proxy.rules;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one rule said of one call.
 *
 * @param shadow true if it could not deny
 * @param allowedOnError true if it failed, and its operator has chosen to let that pass
 */
@RegisterForReflection(ignoreNested = false)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Finding(
        String rule,
        int version,
        Result result,
        @Nullable String reason,
        @Nullable Boolean shadow,
        @Nullable Boolean allowedOnError) {
    public enum Result {
        ALLOW,
        DENY,
        ERROR,
        /** It looked at arguments or a query that are not known. */
        DEPENDS
    }

    static Finding of(Rule rule, Result result, @Nullable String reason) {
        boolean excused = result == Result.ERROR && rule.source().onError() == Rule.OnError.ALLOW;
        return new Finding(
                rule.name(),
                rule.version(),
                result,
                reason,
                rule.source().shadow() ? true : null,
                excused ? true : null);
    }

    public boolean denies() {
        return (result == Result.DENY || result == Result.ERROR) && shadow == null && allowedOnError == null;
    }

    /** The finding that decided, which is the last. */
    public static @Nullable Finding denial(List<Finding> findings) {
        return findings.isEmpty() || !findings.get(findings.size() - 1).denies()
                ? null
                : findings.get(findings.size() - 1);
    }
}
