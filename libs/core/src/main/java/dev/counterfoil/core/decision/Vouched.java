package dev.counterfoil.core.decision;

import java.util.List;
import java.util.Map;

/**
 * What the admitting party knows of its own, which the proposer cannot overrule.
 *
 * @param authorities those that the proposer holds
 * @param used whether the claim has admitted an action already
 */
public record Vouched(List<String> authorities, Map<String, String> inputs, Map<String, String> facts, boolean used) {
    public Vouched {
        authorities = Texts.texts(authorities, "authorities");
        inputs = Texts.named(inputs, "inputs");
        facts = Texts.named(facts, "facts");
    }

    /** For a proposer that answers to nobody else: it holds the authority that it names. */
    public static Vouched ownWord(Claim claim) {
        return new Vouched(List.of(claim.authority()), Map.of(), Map.of(), false);
    }
}
