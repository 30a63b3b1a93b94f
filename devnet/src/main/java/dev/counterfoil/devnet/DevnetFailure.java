package dev.counterfoil.devnet;

/** The local chain could not start, could not be reached, or refused what it was asked. */
public final class DevnetFailure extends RuntimeException {
    DevnetFailure(String message) {
        super(message);
    }

    DevnetFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
