package dev.counterfoil.outbound;

/** Carries a {@link Failure} along a chain of futures. It never leaves this package. */
final class Stopped extends RuntimeException {
    final transient Failure failure;

    Stopped(Failure.Kind kind) {
        super(kind.name(), null, false, false);
        this.failure = Failure.of(kind);
    }
}
