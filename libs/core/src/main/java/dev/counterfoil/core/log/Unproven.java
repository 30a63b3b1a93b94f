package dev.counterfoil.core.log;

/** Something that was to be checked does not hold. The message says what, in a sentence without its full stop. */
public final class Unproven extends RuntimeException {
    public Unproven(String message) {
        super(message);
    }
}
