package dev.counterfoil.index;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.History;
import dev.counterfoil.core.watch.Habits;
import io.smallrye.mutiny.Uni;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An agent's history as of one standing of the index.
 *
 * <p>The standing is read before the transfers. Whatever commits between the two reads therefore either lies in a later
 * block or changes the basis, and the refresh that its notification brings puts it right.
 */
record Summary(Spans spans, Coverages.Standing standing, History history, boolean truncated, Fed fed) {
    static final int MOST_COUNTERPARTIES = 50_000;

    /** Room to grow before the bound is applied again, so that an agent at the bound is not reread for each payment. */
    private static final int SLACK = MOST_COUNTERPARTIES / 10;

    /** Habits are fed this many events a read, so that a long history never holds up a check. */
    private static final int EVENTS_A_READ = 5_000;

    record Sources(Payments payments, Timeline timeline) {}

    /** Habits that hold every event through a position. */
    record Fed(Habits habits, long through, boolean behind) {
        Uni<Fed> more(Agent agent, long chainId, Head head, Timeline timeline) {
            return timeline.page(agent, chainId, through, head.block(), EVENTS_A_READ)
                    .map(page -> {
                        page.feed(habits, transfer -> {});
                        return new Fed(habits, page.through(), page.more());
                    });
        }

        @Nullable
        Habits current() {
            return behind ? null : habits;
        }
    }

    static Uni<Summary> load(Agent agent, Spans spans, Coverages.Standing standing, Sources sources) {
        return sources.payments()
                .counterparties(spans, 0, standing.head().block(), MOST_COUNTERPARTIES + 1)
                .chain(all -> {
                    var history = new History(Set.copyOf(agent.wallets()));
                    history.add(all.subList(0, Math.min(all.size(), MOST_COUNTERPARTIES)));
                    return new Fed(new Habits(agent.wallets()), -1, true)
                            .more(agent, spans.chainId(), standing.head(), sources.timeline())
                            .map(fed -> new Summary(spans, standing, history, all.size() > MOST_COUNTERPARTIES, fed));
                });
    }

    /** Adds only the new blocks where that is all that changed, and otherwise loads a new history. */
    Uni<Summary> advance(Agent agent, Coverages.Standing now, Sources sources) {
        Spans current = Spans.of(agent, spans.chainId());
        if (!current.equals(spans) || !now.basis().equals(standing.basis())) {
            return load(agent, current, now, sources);
        }
        return sources.payments()
                .counterparties(spans, standing.head().block() + 1, now.head().block(), SLACK)
                .chain(added -> {
                    if (added.size() == SLACK || history.size() > MOST_COUNTERPARTIES + SLACK) {
                        return load(agent, spans, now, sources);
                    }
                    history.add(added);
                    return fed.more(agent, spans.chainId(), now.head(), sources.timeline())
                            .map(more -> new Summary(spans, now, history, truncated, more));
                });
    }

    /** In addresses held. */
    int size() {
        return history.size() + fed.habits().size();
    }

    Profile profile(Head head) {
        Coverage coverage = standing.coverage();
        return new Profile(
                history,
                fed.current(),
                truncated ? new Coverage(false, coverage.since(), null) : coverage,
                head.block(),
                head.freshAt());
    }

    /** The same history, claiming nothing about an agent whose wallets have since changed. */
    Profile outdated() {
        return new Profile(
                history,
                fed.current(),
                new Coverage(false, null, null),
                standing.head().block(),
                standing.head().freshAt());
    }
}
