package dev.counterfoil.core.decision;

import dev.counterfoil.core.value.Names;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An operator's settings for its agents' decisions.
 *
 * @param admitFrom the band from which an action must be admitted by the service; null if none must
 * @param authorities by agent, the grants that it may claim
 * @param inputs the present version of those inputs that an agent's word is not taken for
 * @param facts likewise
 */
public record AdmissionRules(
        @Nullable RiskBand admitFrom,
        Map<String, List<String>> authorities,
        Map<String, String> inputs,
        Map<String, String> facts) {
    public static final AdmissionRules NONE = new AdmissionRules(null, Map.of(), Map.of(), Map.of());

    public AdmissionRules {
        Map<String, List<String>> byAgent = new TreeMap<>();
        Objects.requireNonNullElse(authorities, Map.<String, List<String>>of())
                .forEach((agent, grants) ->
                        byAgent.put(Names.parse("authorities", agent), Texts.texts(grants, "authorities")));
        authorities = byAgent;
        inputs = Texts.named(inputs, "inputs");
        facts = Texts.named(facts, "facts");
    }

    public boolean requireAdmission(RiskBand band) {
        return admitFrom != null && band.isAtLeast(admitFrom);
    }

    /**
     * As much as bears on this claim, since the agent gets to read it in its receipt.
     *
     * @param agent null for the operator itself, which holds every authority
     */
    public Vouched vouch(@Nullable String agent, @Nullable Claim claim, boolean used) {
        if (claim == null) {
            return new Vouched(List.of(), Map.of(), Map.of(), used);
        }
        ReversalPlan plan = claim.reversalPlan();
        Map<String, String> ownInputs = new TreeMap<>(inputs);
        Map<String, String> ownFacts = new TreeMap<>(facts);
        ownInputs.keySet().retainAll(claim.inputs().keySet());
        ownFacts.keySet()
                .retainAll(
                        plan == null
                                ? List.of()
                                : plan.preconditions().stream()
                                        .map(ReversalPlan.Precondition::fact)
                                        .toList());
        return new Vouched(
                agent == null ? List.of(claim.authority()) : authorities.getOrDefault(agent, List.of()),
                ownInputs,
                ownFacts,
                used);
    }
}
