package dev.counterfoil.core.decision;

import com.fasterxml.jackson.annotation.JsonValue;

/** Whether an action is to go ahead. */
public enum Choice {
    SEND,
    NO_SEND,
    DEFER;

    /** In capitals, as the log's format has it. */
    @JsonValue
    public String written() {
        return name();
    }
}
