package dev.counterfoil.outbound;

/** Why there is no answer. The detail is in our own words and repeats nothing that a stranger wrote. */
public record Failure(Kind kind, String detail) implements Outcome, Fetched {
    static Failure of(Kind kind) {
        return new Failure(kind, kind.meaning);
    }

    /** True if this is an observation about them. Otherwise it is our unknown, and says nothing of them. */
    public boolean theirs() {
        return kind.theirs;
    }

    public enum Kind {
        MALFORMED(true, "the URI names no document"),

        NO_SUCH_HOST(true, "the name has no address in DNS"),
        CONNECTION_REFUSED(true, "the host refused the connection"),
        TLS(true, "the TLS handshake failed, or the certificate is not valid for the name"),
        TOO_MANY_REDIRECTS(true, "more than " + Outbound.MOST_REDIRECTS + " redirects"),
        BAD_REDIRECT(true, "a redirect to something other than an http URL"),
        BLOCKED_ADDRESS(false, "the host is not at a public address"),
        NOT_CONTACTED(false, "this deployment is set not to contact that host"),
        RESOLVER_FAILED(false, "our resolver gave no answer"),
        HOST_BUSY(false, "our turn at the host did not come in time"),
        TIMEOUT(false, "no complete answer within our deadline"),
        TOO_LARGE(false, "the answer is larger than we read"),
        CONNECTION_FAILED(false, "the connection failed, or the answer broke off or was not HTTP"),
        UNSUPPORTED(false, "the content is encoded in a way that we cannot read"),
        /** A gateway that lacks some content does not show that the network does. */
        GATEWAYS_FAILED(false, "no IPFS gateway gave the content");

        private final boolean theirs;
        private final String meaning;

        Kind(boolean theirs, String meaning) {
            this.theirs = theirs;
            this.meaning = meaning;
        }
    }
}
