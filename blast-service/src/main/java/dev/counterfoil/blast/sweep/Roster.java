package dev.counterfoil.blast.sweep;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.blast.store.Holder;
import dev.counterfoil.blast.store.Known;
import dev.counterfoil.blast.store.Wallets;
import dev.counterfoil.index.Covered;
import dev.counterfoil.index.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one chain's covered wallets in {@code blast.wallet}: an enrolment at once, and the rest by going round. */
final class Roster {
    private static final int PAGE = 1000;
    private static final Duration LEAST_PAUSE = Duration.ofSeconds(10);

    /** A long round is followed by a longer pause, so that going round stays a small part of the time. */
    private static final int PAUSE_PER_WORK = 50;

    private final long chainId;
    private final Covered covered;
    private final Wallets wallets;
    private final Set<String> edited = ConcurrentHashMap.newKeySet();
    private @Nullable String after;
    private Instant nextRound = Instant.MIN;
    private Duration worked = Duration.ZERO;

    Roster(long chainId, Covered covered, Wallets wallets) {
        this.chainId = chainId;
        this.covered = covered;
        this.wallets = wallets;
    }

    /** From any thread. What does not fit is left to the next round. */
    void edited(long agentId) {
        if (edited.size() < PAGE) {
            edited.add(Subject.enrolledKey(chainId, agentId));
        }
    }

    void startRound() {
        after = null;
        nextRound = Instant.MIN;
    }

    /** Whether a round is under way. */
    boolean step() {
        List<String> keys = List.copyOf(edited);
        if (!keys.isEmpty()) {
            keys.forEach(edited::remove);
            cover(await(covered.of(chainId, keys)));
        }
        Instant start = Instant.now();
        if (start.isBefore(nextRound)) {
            return false;
        }
        List<Subject> page = await(covered.after(chainId, after, PAGE));
        if (page.isEmpty()) {
            wallets.forgetUnasked(chainId);
            after = null;
            nextRound = start.plus(LEAST_PAUSE).plus(worked.multipliedBy(PAUSE_PER_WORK));
            worked = Duration.ZERO;
            return false;
        }
        cover(page);
        after = page.get(page.size() - 1).key();
        worked = worked.plus(Duration.between(start, Instant.now()));
        return true;
    }

    /** Those that are still covered. The others leave the sweep. */
    List<Known> confirm(List<Known> due) {
        Set<Holder> still = await(
                        covered.holding(chainId, due.stream().map(Known::wallet).toList()))
                .stream()
                .flatMap(subject -> Holder.of(subject).stream())
                .collect(Collectors.toSet());
        List<Holder> gone = due.stream()
                .map(Known::holder)
                .filter(holder -> !still.contains(holder))
                .toList();
        if (!gone.isEmpty()) {
            wallets.release(chainId, gone);
        }
        return due.stream().filter(known -> still.contains(known.holder())).toList();
    }

    private void cover(List<Subject> subjects) {
        wallets.cover(
                chainId,
                subjects.stream()
                        .flatMap(subject -> Holder.of(subject).stream())
                        .toList());
    }
}
