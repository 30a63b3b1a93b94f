package dev.counterfoil.core.value;

/** Input that cannot be accepted. The message is written for the person who sent it, and says how to mend it. */
public final class InvalidInput extends IllegalArgumentException {
    public InvalidInput(String message) {
        super(message);
    }

    /** The same complaint, naming the field it is about. */
    public InvalidInput in(String field) {
        return new InvalidInput(field + ": " + getMessage());
    }
}
