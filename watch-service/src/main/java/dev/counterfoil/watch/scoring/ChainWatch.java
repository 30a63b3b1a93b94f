package dev.counterfoil.watch.scoring;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Covered;
import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Trails;
import dev.counterfoil.index.Trails.Tip;
import io.vertx.mutiny.sqlclient.Pool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which agents of one chain to look at next: those who just paid, those who are behind, and then everyone. */
final class ChainWatch {
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(5);
    /** A backfill of many wallets asks for a sweep with each commit. */
    private static final Duration SWEEP_AT_MOST_EVERY = Duration.ofSeconds(10);

    private static final int PAGE = 4 * Rounds.MOST_AGENTS;
    private static final int NEW_TRANSFERS = 20_000;

    final Hints hints = new Hints();
    private final Chain chain;
    private final long chainId;
    private final Trails index;
    private final Cursors cursors;
    private final Covered covered;
    private final Rounds rounds;
    private volatile @Nullable Tip followed;

    ChainWatch(Chain chain, Pool pool, Covered covered, Rounds rounds) {
        this.chain = chain;
        this.chainId = chain.profile().id();
        this.index = new Trails(pool, chainId);
        this.cursors = new Cursors(pool, chainId);
        this.covered = covered;
        this.rounds = rounds;
    }

    /** Whether more is due. A cursor moves only after what it vouches for is durable, so a crash repeats a look. */
    boolean step(@Nullable Instant demanded) {
        Tip tip = await(index.tip()).orElse(null);
        Cursors.Cursor cursor = tip == null ? null : cursors.alignedWith(tip, index);
        if (tip == null || cursor == null) {
            return false;
        }
        try {
            boolean more = follow(cursor, tip);
            return catchUp(tip) || sweep(cursor, tip, demanded) || more;
        } catch (Rounds.Rewound overtaken) {
            hints.everyone();
            return true;
        }
    }

    String progress() {
        Tip tip = followed;
        String name = chain.profile().name();
        return tip == null
                ? "Waiting for the index of " + name + "."
                : "Followed " + name + " to block " + tip.block() + ".";
    }

    double lagSeconds() {
        Tip tip = followed;
        return tip == null
                ? Double.NaN
                : Duration.between(tip.freshAt(), Instant.now()).toMillis() / 1000.0;
    }

    private boolean follow(Cursors.Cursor cursor, Tip tip) {
        Trails.Senders senders = await(index.senders(cursor.block(), tip.block(), NEW_TRANSFERS));
        Set<Address> wallets = new HashSet<>(senders.wallets());
        wallets.addAll(hints.takeWallets());
        List<String> named = hints.takeAgents();
        List<Subject> subjects = new ArrayList<>();
        if (!wallets.isEmpty()) {
            subjects.addAll(await(covered.holding(chainId, wallets)));
        }
        if (!named.isEmpty()) {
            subjects.addAll(stillCovered(named));
        }
        rounds.run(chain, tip, subjects);
        boolean atTip = senders.block() == tip.block();
        cursors.followedTo(senders.block(), atTip ? tip.freshAt() : cursor.freshAt());
        if (atTip) {
            followed = tip;
        }
        return !atTip;
    }

    /** False if nobody was behind. */
    private boolean catchUp(Tip tip) {
        List<String> behind = cursors.behind(PAGE);
        if (!behind.isEmpty()) {
            cursors.stopVouchingForLaggards();
            rounds.run(chain, tip, stillCovered(behind));
        }
        return !behind.isEmpty();
    }

    /** False if no sweep was due. */
    private boolean sweep(Cursors.Cursor cursor, Tip tip, @Nullable Instant demanded) {
        Instant began = cursor.sweptAt();
        if (cursor.sweptTo() == null) {
            Instant now = Instant.now();
            boolean due = began.plus(SWEEP_EVERY).isBefore(now)
                    || (demanded != null && began.isBefore(demanded))
                    || (began.plus(SWEEP_AT_MOST_EVERY).isBefore(now) && hints.takeEveryone());
            if (!due) {
                return false;
            }
            // Another replica's clock may be ahead of ours.
            began = demanded != null && demanded.isAfter(now) ? demanded : now;
        }
        List<Subject> page = await(covered.after(chainId, cursor.sweptTo(), PAGE));
        if (page.isEmpty()) {
            cursors.dropUnranked();
        }
        rounds.run(chain, tip, page);
        cursors.sweptTo(began, page.isEmpty() ? null : page.get(page.size() - 1).key());
        return true;
    }

    /** In the order of the keys. The others are marked as no longer scored. */
    private List<Subject> stillCovered(List<String> keys) {
        Map<String, Subject> found =
                await(covered.of(chainId, keys)).stream().collect(Collectors.toMap(Subject::key, subject -> subject));
        List<String> gone = keys.stream().filter(key -> !found.containsKey(key)).toList();
        if (!gone.isEmpty()) {
            cursors.drop(gone);
        }
        return keys.stream().filter(found::containsKey).map(found::get).toList();
    }
}
