package dev.counterfoil.index;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** An agent on one chain: what a score, an incident or a Pass is about. */
public record Subject(long chainId, Agent agent) {
    private static final String ENROLLED = ":enrolled:";
    private static final String TOKEN = ":token:";

    /** For tables: {@code 8453:token:12} or {@code 8453:enrolled:7}. It survives new wallets, owners and rebuilds. */
    public String key() {
        return agent instanceof Agent.Registered registered
                ? tokenKey(chainId, registered.tokenId())
                : enrolledKey(chainId, ((Agent.Enrolled) agent).id());
    }

    /** The one operator who may see its results; null for a registration, whose results are public. */
    public @Nullable Long operatorId() {
        return agent instanceof Agent.Enrolled enrolled ? enrolled.operatorId() : null;
    }

    public Scope scope() {
        return agent instanceof Agent.Enrolled ? Scope.ENROLLED : Scope.PUBLIC;
    }

    /** What to pass as {@code agent}: its enrolled name or its token id. Neither is a stranger's text. */
    public String reference() {
        return agent instanceof Agent.Registered registered
                ? registered.tokenId().toString()
                : ((Agent.Enrolled) agent).name();
    }

    public static String tokenKey(long chainId, BigInteger tokenId) {
        return chainId + TOKEN + tokenId;
    }

    public static String enrolledKey(long chainId, long agentId) {
        return chainId + ENROLLED + agentId;
    }

    static boolean isEnrolled(String key) {
        return key.contains(ENROLLED);
    }

    /** The token id or the enrolment's id. */
    static BigInteger id(String key) {
        return new BigInteger(key.substring(key.lastIndexOf(':') + 1));
    }
}
