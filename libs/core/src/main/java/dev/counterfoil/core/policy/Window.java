package dev.counterfoil.core.policy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The payments that a budget or a recurrence adds up.
 *
 * @param period how far it reaches back from now; null for everything since enrolment
 */
public record Window(Per per, @Nullable Duration period) {
    /** Whose payments: the agent's, those to this payee, those over this connection, or all the operator's agents'. */
    public enum Per {
        AGENT,
        PAYEE,
        CONNECTION,
        OPERATOR
    }

    String describe() {
        String whose =
                switch (per) {
                    case AGENT -> "";
                    case PAYEE -> " to this payee";
                    case CONNECTION -> " over this connection";
                    case OPERATOR -> " by all agents";
                };
        return whose + (period == null ? " since enrolment" : " in the last " + Periods.describe(period));
    }
}
