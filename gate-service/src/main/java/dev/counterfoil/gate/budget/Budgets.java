package dev.counterfoil.gate.budget;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.policy.Usage;
import dev.counterfoil.core.policy.Window;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens the {@link Books}. One lock per operator, held to the end of the transaction, makes a cap exact everywhere. */
@Singleton
public class Budgets {
    /** How long a hold lasts unless the payment says, and so how far the copy of the chain's spend may fall behind. */
    public static final Duration HOLD_LIFE = Duration.ofMinutes(10);

    private final List<Chain> chains;

    /** A window that some check will ask about. */
    public record Need(Spender spender, Window window) {}

    private record Tally(Scope scope, Window window) {
        long periodSeconds() {
            return window.period() == null ? 0 : window.period().toSeconds();
        }
    }

    Budgets(Chains chains) {
        this.chains = chains.all();
    }

    /** The operators must include every spender's. */
    public Uni<Books> open(SqlClient transaction, Collection<Long> operators, Collection<Need> needs) {
        List<Tally> tallies = needs.stream()
                .map(need -> new Tally(need.spender().scope(need.window().per()), need.window()))
                .distinct()
                .toList();
        return Sql.of("select * from gate.lock_usage($1, $2, $3, $4, $5, $6, $7, $8, $9)")
                .with(operators)
                .column(chains, chain -> chain.profile().id())
                .column(chains, chain -> chain.profile().testnet())
                .column(tallies, tally -> tally.scope().operatorId())
                .column(tallies, tally -> tally.scope().agentId())
                .column(tallies, tally -> tally.scope().per())
                .column(tallies, tally -> tally.scope().facet())
                .column(tallies, tally -> tally.scope().testnet())
                .column(tallies, Tally::periodSeconds)
                .list(transaction, Budgets::usage)
                .map(read -> {
                    Map<Scope, Map<Window, Usage>> usage = new HashMap<>();
                    for (int i = 0; i < tallies.size(); i++) {
                        usage.computeIfAbsent(tallies.get(i).scope(), scope -> new HashMap<>(2))
                                .put(tallies.get(i).window(), read.get(i));
                    }
                    return new Books(usage);
                });
    }

    private static Usage usage(Row row) {
        long behind = row.getLong("behind_seconds");
        if (behind > HOLD_LIFE.toSeconds()) {
            return new Usage.Unknown("the index is " + behind + " s behind, so recent spend may be missing");
        } else if (row.getBoolean("has_gap")) {
            return new Usage.Unknown("part of the window is not indexed yet, and missing history is not zero spend");
        }
        return new Usage.Known(Sql.usd(row, "spent"), Sql.usd(row, "held"), row.getLong("payments"));
    }
}
