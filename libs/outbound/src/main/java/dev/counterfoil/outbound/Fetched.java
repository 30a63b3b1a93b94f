package dev.counterfoil.outbound;

/** What a URI gave: its document, an {@link Answer} whose status is not 2xx, or no answer. */
public sealed interface Fetched permits Document, Answer, Failure {}
