package dev.counterfoil.cli.terminal;

/** Something the user did not cause by bad input, and can act on. It is printed as it is, and the exit code is 1. */
public final class Failure extends RuntimeException {
    public Failure(String message) {
        super(message);
    }
}
