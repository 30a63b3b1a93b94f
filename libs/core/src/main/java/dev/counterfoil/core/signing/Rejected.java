package dev.counterfoil.core.signing;

/** A signed document that is not to be believed. The message completes a sentence that begins with the document. */
public final class Rejected extends Exception {
    public enum Fault {
        ALTERED,
        UNSIGNED,
        UNKNOWN_KEY,
        WRONG_TYPE
    }

    private final Fault fault;

    Rejected(Fault fault, String message) {
        super(message);
        this.fault = fault;
    }

    public Fault fault() {
        return fault;
    }
}
