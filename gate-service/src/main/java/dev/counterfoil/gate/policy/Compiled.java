package dev.counterfoil.gate.policy;

import dev.counterfoil.core.policy.Policy;
import dev.counterfoil.core.policy.PolicyVersion;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.recorder.Part;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * A policy ready to judge.
 *
 * @param part its whole lineage, which the record of each check cites
 * @param holds whether a payment that it allows is held: for its own limits, or for others that count the same spend
 */
@RegisterForReflection(
        classNames = {
            "dev.counterfoil.core.policy.AllowedPayees",
            "dev.counterfoil.core.policy.AmountRange",
            "dev.counterfoil.core.policy.Ap2Money",
            "dev.counterfoil.core.policy.Budget",
            "dev.counterfoil.core.policy.CompleteHistory",
            "dev.counterfoil.core.policy.ExecutionDate",
            "dev.counterfoil.core.policy.IndexAge",
            "dev.counterfoil.core.policy.NewPayee",
            "dev.counterfoil.core.policy.NewPayeeSize",
            "dev.counterfoil.core.policy.PolicyDocument",
            "dev.counterfoil.core.policy.PolicyVersion",
            "dev.counterfoil.core.policy.PolicyVersion[]",
            "dev.counterfoil.core.policy.Recurrence",
            "dev.counterfoil.core.policy.RefusedFacts",
            "dev.counterfoil.core.policy.Rules",
            "dev.counterfoil.core.policy.Window"
        })
public record Compiled(Policy policy, Part part, Applied applied, boolean holds) {
    /** Which policy an answer was given under. One sent with the check is named {@code inline}, at version 0. */
    public record Applied(String name, int version, boolean shadow) {
        /** From the part that a stored check cites. */
        public static Applied of(Part part) {
            return of(Json.read(part.body(), PolicyVersion[].class)[0]);
        }

        private static Applied of(PolicyVersion policy) {
            return new Applied(
                    policy.name(), policy.version(), policy.document().shadow());
        }
    }

    /** For a check under this policy, of an agent whose own policy is another. */
    public Compiled inPlaceOf(Compiled own) {
        return new Compiled(policy, part, applied, holds || own.holds());
    }

    static Compiled of(List<PolicyVersion> lineage, boolean sharedCap) {
        var policy = new Policy(lineage);
        return new Compiled(
                policy,
                new Part(Json.write(lineage)),
                Applied.of(lineage.get(0)),
                sharedCap || !policy.windows().isEmpty());
    }
}
