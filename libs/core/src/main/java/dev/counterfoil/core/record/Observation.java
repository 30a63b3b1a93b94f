package dev.counterfoil.core.record;

import org.jspecify.annotations.Nullable;

/**
 * One try at a document or an endpoint.
 *
 * @param reason in our words, never the server's
 * @param handshake the protocol that the endpoint was seen to speak, if any
 */
public record Observation(
        ProbeState state, String reason, @Nullable Handshake handshake) {
    public enum Handshake {
        MCP,
        A2A,
        X402
    }

    public static Observation of(ProbeState state, String reason) {
        return new Observation(state, reason, null);
    }
}
