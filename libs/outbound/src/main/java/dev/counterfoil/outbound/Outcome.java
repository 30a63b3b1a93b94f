package dev.counterfoil.outbound;

/** How a request ended. */
public sealed interface Outcome permits Answer, Failure {}
