package dev.counterfoil.core.claims;

/** What ties a document to the feedback that cites it. */
public enum Commitment {
    INLINE,
    CID,
    KECCAK256,
    KECCAK256_OF_URI,
    KECCAK256_OF_COMPRESSED,
    SHA3_256,
    SORTED_COMPACT,
    SORTED_COMPACT_SHA3_256,
    SORTED_COMPACT_JAVASCRIPT,
    AGENT0_PYTHON,
    AGENT0_TYPESCRIPT;

    /** What could have been changed without breaking this commitment. */
    public String notCovered() {
        return switch (this) {
            case INLINE, CID, KECCAK256, KECCAK256_OF_URI, KECCAK256_OF_COMPRESSED, SHA3_256 ->
                "Nothing: every byte is covered.";
            case SORTED_COMPACT, SORTED_COMPACT_SHA3_256, SORTED_COMPACT_JAVASCRIPT, AGENT0_PYTHON ->
                "White space, the order of keys, and how a string or a number is spelt. Every value is covered.";
            case AGENT0_TYPESCRIPT ->
                "Every nested key that is not also a top-level key, and so the whole payment proof;"
                        + " also white space, the order of keys, and how a string or a number is spelt.";
        };
    }
}
