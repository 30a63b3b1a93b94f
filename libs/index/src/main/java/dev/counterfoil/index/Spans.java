package dev.counterfoil.index;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Sql;
import java.util.List;
import java.util.Objects;

/**
 * When each wallet's transfers are an agent's, in positions.
 *
 * @param partial whether older bindings may have been left out
 */
record Spans(long chainId, Scope scope, List<Span> spans, boolean partial) {
    /** The agent's wallets as a table, from the parameters $1 to $5 that {@link #bind} gives. */
    static final String WALLETS = """
            wallets as materialized (
                select s.*, (select from_block * 1000000 from chain.coverage c
                             where c.chain_id = $1 and c.scope = $2 and c.wallet = s.wallet) covered_from
                from (select wallet, range_agg(int8range(since, until)) bound, max(until) until
                      from unnest($3::bytea[], $4::bigint[], $5::bigint[]) s(wallet, since, until) group by wallet) s)
            """;

    record Span(Address wallet, long since, long until) {}

    static Spans of(Agent agent, long chainId) {
        if (agent instanceof Agent.Registered registered) {
            if (registered.chainId() != chainId) {
                throw new IllegalArgumentException("a registration exists on one chain only");
            }
            List<Span> active = registered.bindings().stream()
                    .filter(binding -> binding.activeFrom() != null)
                    .map(binding -> new Span(
                            binding.wallet(),
                            Objects.requireNonNull(binding.activeFrom()),
                            Objects.requireNonNullElse(binding.until(), Long.MAX_VALUE)))
                    .toList();
            return new Spans(chainId, Scope.PUBLIC, active, registered.lacksBindings());
        }
        List<Span> always = agent.wallets().stream()
                .map(wallet -> new Span(wallet, 0, Long.MAX_VALUE))
                .toList();
        return new Spans(chainId, Scope.ENROLLED, always, false);
    }

    List<Address> wallets() {
        return spans.stream().map(Span::wallet).distinct().toList();
    }

    Sql bind(String statement) {
        return Sql.of(statement)
                .with(chainId, scope)
                .column(spans, Span::wallet)
                .column(spans, Span::since)
                .column(spans, Span::until);
    }
}
