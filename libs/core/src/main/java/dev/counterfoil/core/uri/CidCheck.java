package dev.counterfoil.core.uri;

/** Whether some bytes are the content that a CID commits to, and how we know. */
public record CidCheck(Result result, String reason) {
    public enum Result {
        MATCHES,
        DIFFERS,
        /** Says nothing either way. */
        UNCHECKED
    }

    static CidCheck matches(String reason) {
        return new CidCheck(Result.MATCHES, reason);
    }

    static CidCheck differs(String reason) {
        return new CidCheck(Result.DIFFERS, reason);
    }

    static CidCheck unchecked(String reason) {
        return new CidCheck(Result.UNCHECKED, reason);
    }
}
