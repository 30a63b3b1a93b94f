package dev.counterfoil.platform.access;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.vertx.ext.web.RoutingContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking. Everything is null for an anonymous caller, and an admin has no operator.
 *
 * @param agentId the one agent that an agent key acts as
 */
public record Caller(
        @Nullable UUID tokenId,
        @Nullable Role role,
        @Nullable Long operatorId,
        @Nullable Long agentId) {
    public static final Caller ANONYMOUS = new Caller(null, null, null, null);

    private static final String KEY = "counterfoil.caller";

    /** The caller of a request under {@code /api}. A resource method gets the context by naming it as a parameter. */
    public static Caller of(RoutingContext http) {
        return Objects.requireNonNull(http.get(KEY), "only requests under /api are authenticated");
    }

    public void attachTo(RoutingContext http) {
        http.put(KEY, this);
    }

    public boolean is(Role other) {
        return role == other;
    }

    /** Refuses every caller that has none of these roles. */
    public Caller require(Role... allowed) {
        if (role == null || !Arrays.asList(allowed).contains(role)) {
            throw refusal(allowed);
        }
        return this;
    }

    /** The caller's operator, refusing every caller that has none of these roles. */
    public long operatorAs(Role... allowed) {
        require(allowed);
        return Objects.requireNonNull(operatorId, "an admin has no operator");
    }

    private Problem refusal(Role... allowed) {
        String needed = Arrays.stream(allowed)
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" or ", "this needs an ", " token"));
        return role == null
                ? Code.UNAUTHENTICATED.because(needed + "; send it as Authorization: Bearer TOKEN")
                : Code.FORBIDDEN.because(needed);
    }
}
