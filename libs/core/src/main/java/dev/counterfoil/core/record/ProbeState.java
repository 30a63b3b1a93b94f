package dev.counterfoil.core.record;

/** What asking for a document or an endpoint came to. */
public enum ProbeState {
    /** The URI carries the document, so nothing had to be asked. */
    ONCHAIN,
    ANSWERED,
    GONE,
    /** It answered with an x402 challenge. */
    PAYWALLED,
    REFUSED,
    NOHOST,
    MALFORMED,
    /** It points at an address that we refuse to contact, such as a private one. */
    NOT_CONTACTED,
    /** We could not read it. This says nothing about them. */
    UNKNOWN;

    /** Whether this is a finding about them, and not about our own limits. */
    public boolean showsSomething() {
        return this != UNKNOWN && this != NOT_CONTACTED;
    }
}
