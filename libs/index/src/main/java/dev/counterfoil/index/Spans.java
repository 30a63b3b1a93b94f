package dev.counterfoil.index;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Sql;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * When each wallet's transfers are an agent's, in positions.
 *
 * @param partial whether older bindings may have been left out
 */
record Spans(long chainId, Scope scope, List<Span> spans, boolean partial) {
    /**
     * Each agent's wallets as a table, from the parameters $1 to $6 that {@link #bind} gives. Every row also lists all
     * the wallets of its agent, with where each stops being the agent's.
     */
    static final String WALLETS = """
            wallets as materialized (
                select s.*, c.from_block * 1000000 covered_from, c.covered_since, c.complete,
                       array_agg(s.wallet) over (partition by agent) own, array_agg(until) over (partition by agent) own_until
                from (select agent, wallet, range_agg(int8range(since, until)) bound, max(until) until
                      from unnest($3::integer[], $4::bytea[], $5::bigint[], $6::bigint[]) s(agent, wallet, since, until)
                      group by agent, wallet) s
                left join lateral (
                    select * from chain.coverage
                    where chain_id = $1 and scope = $2 and wallet = s.wallet limit 1) c on true)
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
        return bind(List.of(this), statement);
    }

    /** For several agents of one chain and scope. In {@link #WALLETS} each is known by its place in the list. */
    static Sql bind(List<Spans> agents, String statement) {
        record Owned(int agent, Span span) {}
        List<Owned> rows = IntStream.range(0, agents.size())
                .boxed()
                .flatMap(agent -> agents.get(agent).spans.stream().map(span -> new Owned(agent, span)))
                .toList();
        Spans first = agents.get(0);
        if (agents.stream().anyMatch(each -> each.chainId != first.chainId || each.scope != first.scope)) {
            throw new IllegalArgumentException("agents that are read together share a chain and a scope");
        }
        return Sql.of(statement)
                .with(first.chainId, first.scope)
                .column(rows, Owned::agent)
                .column(rows, row -> row.span().wallet())
                .column(rows, row -> row.span().since())
                .column(rows, row -> row.span().until());
    }
}
