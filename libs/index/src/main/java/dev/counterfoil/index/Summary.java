package dev.counterfoil.index;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.History;
import io.smallrye.mutiny.Uni;
import java.util.Set;

/**
 * An agent's history as of one standing of the index.
 *
 * <p>The standing is read before the transfers. Whatever commits between the two reads therefore either lies in a later
 * block or changes the basis, and the refresh that its notification brings puts it right.
 */
record Summary(Spans spans, Coverages.Standing standing, History history, boolean truncated) {
    static final int MOST_COUNTERPARTIES = 50_000;

    /** Room to grow before the bound is applied again, so that an agent at the bound is not reread for each payment. */
    private static final int SLACK = MOST_COUNTERPARTIES / 10;

    static Uni<Summary> load(Agent agent, Spans spans, Coverages.Standing standing, Payments payments) {
        return payments.counterparties(spans, 0, standing.head().block(), MOST_COUNTERPARTIES + 1)
                .map(all -> {
                    var history = new History(Set.copyOf(agent.wallets()));
                    history.add(all.subList(0, Math.min(all.size(), MOST_COUNTERPARTIES)));
                    return new Summary(spans, standing, history, all.size() > MOST_COUNTERPARTIES);
                });
    }

    /** Adds only the new blocks where that is all that changed, and otherwise loads a new history. */
    Uni<Summary> advance(Agent agent, Coverages.Standing now, Payments payments) {
        Spans current = Spans.of(agent, spans.chainId());
        if (!current.equals(spans) || !now.basis().equals(standing.basis())) {
            return load(agent, current, now, payments);
        }
        return payments.counterparties(
                        spans, standing.head().block() + 1, now.head().block(), SLACK)
                .chain(added -> {
                    if (added.size() == SLACK || history.size() > MOST_COUNTERPARTIES + SLACK) {
                        return load(agent, spans, now, payments);
                    }
                    history.add(added);
                    return Uni.createFrom().item(new Summary(spans, now, history, truncated));
                });
    }

    Profile profile(Head head) {
        Coverage coverage = standing.coverage();
        return new Profile(
                history,
                truncated ? new Coverage(false, coverage.since(), null) : coverage,
                head.block(),
                head.freshAt());
    }

    /** The same history, claiming nothing about an agent whose wallets have since changed. */
    Profile outdated() {
        return new Profile(
                history,
                new Coverage(false, null, null),
                standing.head().block(),
                standing.head().freshAt());
    }
}
