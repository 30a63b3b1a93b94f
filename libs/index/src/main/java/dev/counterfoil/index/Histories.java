package dev.counterfoil.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Notifications;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Agents' profiles, kept current in the background. Only the first call for an agent waits; after that the last profile
 * is served while the next is read.
 */
@Singleton
public class Histories {
    private static final Logger LOG = Logger.getLogger(Histories.class);

    /** The cache's size, in counterparties of about 300 bytes each. */
    private static final int CAPACITY = 600_000;

    private static final int WEIGHT_OF_AN_AGENT = 16;

    /** Background reads leave the rest of the pool to requests. */
    private static final int READS_AT_ONCE = 3;

    private final Notifications notifications;
    private final Coverages coverages;
    private final Summary.Sources sources;
    private final Asks asks;
    private final Cache<Key, Entry> entries = Caffeine.newBuilder()
            .maximumWeight(CAPACITY)
            .weigher((Key key, Entry entry) -> entry.weight())
            .executor(Runnable::run)
            .build();

    // Guarded by this, as is each entry's progress. A warm call takes no lock.
    private final Set<Address> paying = new HashSet<>();
    private final Set<Address> backfilled = new HashSet<>();
    private final Set<Scope> backfilledScopes = EnumSet.noneOf(Scope.class);
    private final Map<Long, Head> heads = new HashMap<>();
    private final Deque<Entry> queue = new ArrayDeque<>();
    private boolean rewound;
    private int reads;

    /** The id is an enrolment's Long or a registration's BigInteger, which never equal each other. */
    private record Key(long chainId, Number id) {}

    private static final class Entry {
        final Key key;
        final CompletableFuture<Void> loaded = new CompletableFuture<>();
        volatile Agent agent;
        volatile @Nullable Summary summary;
        volatile @Nullable Profile profile;
        Spans spans;
        boolean stale;
        boolean reading;

        Entry(Key key, Agent agent) {
            this.key = key;
            this.agent = agent;
            this.spans = Spans.of(agent, key.chainId());
        }

        int weight() {
            Summary known = summary;
            return WEIGHT_OF_AN_AGENT + (known == null ? 0 : known.size());
        }

        boolean hasAny(Set<Address> wallets) {
            return !wallets.isEmpty() && spans.spans().stream().anyMatch(span -> wallets.contains(span.wallet()));
        }
    }

    Histories(Notifications notifications, Coverages coverages, Payments payments, Timeline timeline, Asks asks) {
        this.notifications = notifications;
        this.coverages = coverages;
        this.sources = new Summary.Sources(payments, timeline);
        this.asks = asks;
        notifications.on(Topics.TRANSFERS, key -> heard(paying, key));
        notifications.on(Topics.COVERAGE, this::heardCoverage);
        notifications.on(Topics.REORG, key -> heardReorg());
        notifications.on(Topics.INDEXED, key -> committed(Topics.chain(key), Head.ofKey(key)));
        notifications.onGap(this::forget);
    }

    /** Asking about a registration also has its wallets tracked. */
    public Uni<Profile> of(Agent agent, long chainId) {
        if (agent instanceof Agent.Registered registered) {
            asks.note(registered);
        }
        if (!notifications.listening()) {
            return read(agent, chainId, null)
                    .map(summary -> summary.profile(summary.standing().head()));
        }
        var key = new Key(chainId, idOf(agent));
        Entry known = entries.getIfPresent(key);
        Entry entry = known != null && known.agent.equals(agent) ? known : admit(key, agent);
        Profile profile = entry.profile;
        return profile != null
                ? Uni.createFrom().item(profile)
                : Uni.createFrom().completionStage(entry.loaded.thenApply(done -> entry.profile));
    }

    private static Number idOf(Agent agent) {
        return agent instanceof Agent.Registered registered
                ? registered.tokenId()
                : Long.valueOf(((Agent.Enrolled) agent).id());
    }

    private synchronized Entry admit(Key key, Agent agent) {
        Entry entry = entries.getIfPresent(key);
        if (entry == null) {
            entry = new Entry(key, agent);
            entries.put(key, entry);
            refresh(entry);
            return entry;
        }
        Spans spans = Spans.of(agent, key.chainId());
        entry.agent = agent;
        if (!spans.equals(entry.spans)) {
            entry.spans = spans;
            markStale(entry, true);
            publish(entry);
            drain();
        }
        return entry;
    }

    private synchronized void heard(Set<Address> wallets, String key) {
        wallets.add(new Address(Topics.afterChain(key)));
    }

    private synchronized void heardCoverage(String key) {
        if (Address.isWellFormed(Topics.afterChain(key))) {
            heard(backfilled, key);
        } else {
            backfilledScopes.add(Scope.valueOf(Topics.afterChain(key)));
        }
    }

    private synchronized void heardReorg() {
        rewound = true;
    }

    /** What was heard since the last commit belongs to this one, because a commit's notifications arrive together. */
    private synchronized void committed(long chainId, Head head) {
        heads.put(chainId, head);
        for (Entry entry : entries.asMap().values()) {
            if (entry.key.chainId() == chainId) {
                boolean urgent = entry.hasAny(paying);
                if (urgent || rewound || entry.hasAny(backfilled) || backfilledScopes.contains(entry.spans.scope())) {
                    markStale(entry, urgent);
                }
                publish(entry);
            }
        }
        paying.clear();
        backfilled.clear();
        backfilledScopes.clear();
        rewound = false;
        drain();
    }

    private synchronized void forget() {
        entries.invalidateAll();
        heads.clear();
        queue.clear();
    }

    private void markStale(Entry entry, boolean urgent) {
        boolean queued = entry.stale;
        entry.stale = true;
        if (!entry.reading && urgent) {
            queue.addFirst(entry);
        } else if (!entry.reading && !queued) {
            queue.addLast(entry);
        }
    }

    private void drain() {
        while (reads < READS_AT_ONCE && !queue.isEmpty()) {
            Entry next = queue.remove();
            if (next.stale && !next.reading) {
                refresh(next);
            }
        }
    }

    private void refresh(Entry entry) {
        entry.stale = false;
        entry.reading = true;
        reads++;
        read(entry.agent, entry.key.chainId(), entry.summary)
                .subscribe()
                .with(
                        summary -> {
                            refreshed(entry, summary);
                            entry.loaded.complete(null);
                        },
                        failure -> {
                            failed(entry, failure);
                            entry.loaded.completeExceptionally(failure);
                        });
    }

    private Uni<Summary> read(Agent agent, long chainId, @Nullable Summary last) {
        Spans spans = Spans.of(agent, chainId);
        return coverages
                .standing(spans)
                .chain(now ->
                        last == null ? Summary.load(agent, spans, now, sources) : last.advance(agent, now, sources));
    }

    private synchronized void refreshed(Entry entry, Summary summary) {
        reads--;
        entry.reading = false;
        entry.summary = summary;
        entry.stale |= summary.fed().behind();
        publish(entry);
        // Putting it back weighs it again.
        if (entries.asMap().replace(entry.key, entry, entry) && entry.stale) {
            queue.addLast(entry);
        }
        drain();
    }

    /** An entry that could not be kept current is dropped, so the next caller gets the truth or the failure. */
    private synchronized void failed(Entry entry, Throwable failure) {
        LOG.debug("Could not read an agent's history", failure);
        reads--;
        entries.asMap().remove(entry.key, entry);
        drain();
    }

    /** A history with nothing outstanding is as current as the last commit heard, though it was read earlier. */
    private void publish(Entry entry) {
        Summary summary = entry.summary;
        if (summary == null) {
            return;
        }
        Head read = summary.standing().head();
        if (!summary.spans().equals(entry.spans)) {
            entry.profile = summary.outdated();
        } else if (!entry.stale && !entry.reading) {
            Head heard = Objects.requireNonNullElse(heads.get(entry.key.chainId()), read);
            entry.profile = summary.profile(heard.block() < read.block() ? read : heard);
        } else if (!entry.reading) {
            Profile last = entry.profile;
            boolean later = last != null && last.history() == summary.history() && last.block() > read.block();
            entry.profile = later ? last : summary.profile(read);
        }
    }
}
