package dev.counterfoil.core.access;

/** What a token may do. */
public enum Role {
    /** Runs workers and creates operators. */
    ADMIN,
    /** Manages its own agents, policies and tokens. */
    OPERATOR,
    /** Reads one operator's records. */
    AUDITOR,
    /** Asks the Gate as one agent, under the policy its operator set. */
    AGENT
}
