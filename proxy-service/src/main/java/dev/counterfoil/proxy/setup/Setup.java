package dev.counterfoil.proxy.setup;

import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.proxy.Terms;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.proxy.rules.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One operator's connections and rules at one moment. */
public record Setup(List<Connection> connections, List<Rule> rules) {
    /**
     * The agent's connection with the longest prefix that covers the target; null if it has none. A path that some
     * servers would read as another connection's is refused, or that one's limits could be passed by.
     */
    public @Nullable Connection route(Target target, String agent) {
        Connection exact = longest(target, target.path(), agent, false);
        for (String path : target.readings()) {
            if (exact != null && longest(target, path, agent, true) != exact) {
                throw new InvalidInput("the path could be read as that of another connection");
            }
        }
        return exact;
    }

    private @Nullable Connection longest(Target target, String path, String agent, boolean ignoringCase) {
        Connection best = null;
        for (Connection each : connections) {
            if (each.prefix.origin().equals(target.origin())
                    && Terms.covers(each.prefix.path(), path, ignoringCase)
                    && each.terms.serves(agent)
                    && (best == null || rank(each, agent) > rank(best, agent))) {
                best = each;
            }
        }
        return best;
    }

    /** Between equal prefixes, one that names the agent in full comes first, and then the first by name. */
    private static int rank(Connection connection, String agent) {
        String path = connection.prefix.path();
        return 2 * (path.length() - (path.endsWith("/") ? 1 : 0))
                + (connection.terms.agents().contains(agent) ? 1 : 0);
    }
}
