package dev.counterfoil.database;

/** A database that cannot be started, reached or changed. The message is written for the operator. */
public final class DatabaseException extends RuntimeException {
    DatabaseException(String message) {
        super(message);
    }

    DatabaseException(String message, Exception cause) {
        super(message + ": " + cause.getMessage(), cause);
    }
}
