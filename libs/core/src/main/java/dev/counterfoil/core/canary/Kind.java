package dev.counterfoil.core.canary;

import dev.counterfoil.core.value.InvalidInput;

/** What a decoy pretends to be. */
public enum Kind {
    BAIT_KEY("a bait key", "address"),
    ADDRESS("a planted address", "address"),
    URL("a planted URL", "sha256"),
    API_KEY("a planted API key", "sha256"),
    TOOL("a planted tool", "name", "sha256"),
    RESOURCE("a planted paid resource", "sha256", "address", "name");

    private final String words;
    private final String fields;

    Kind(String words, String... fields) {
        this.words = words;
        this.fields = String.join(" or ", fields);
    }

    public String words() {
        return words;
    }

    /** Refuses a public part that this kind does not have. */
    public void require(PublicPart part) {
        if (part.fields().isEmpty() || !part.fields().stream().allMatch(fields::contains)) {
            throw new InvalidInput(words + " is known by its " + fields + ", and nothing else");
        }
    }
}
