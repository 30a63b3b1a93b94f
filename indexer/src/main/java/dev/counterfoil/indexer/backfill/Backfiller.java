package dev.counterfoil.indexer.backfill;

import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.index.Scope;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jboss.logging.Logger;

/**
 * Decides what part of a chain's past is read next: enrolled wallets; then, by turns, wallets that were asked about and
 * the registry; then history beyond what counts as complete.
 */
public final class Backfiller {
    private static final Logger LOG = Logger.getLogger(Backfiller.class);
    private static final Duration IDLE = Duration.ofSeconds(1);
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(30);

    /** History that nobody is waiting for rests this many times as long as it works. */
    private static final int GENTLENESS = 4;

    private final Plan plan;
    private final Lease lease;
    private final WalletBackfill wallets;
    private final RegistryBackfill registrations;
    private final Map<Turn, Instant> restingUntil = new HashMap<>();
    private final Map<Job, Boolean> deepestWentLast = new EnumMap<>(Job.class);
    private final Map<Job, Instant> reported = new EnumMap<>(Job.class);
    private boolean registrysTurn;

    private enum Job {
        ENROLLED("enrolled wallets", gap -> !gap.complete() && gap.scope() == Scope.ENROLLED),
        ASKED("wallets of registrations", gap -> !gap.complete() && gap.scope() == Scope.PUBLIC),
        REGISTRY("the registry", gap -> false),
        OLDER("older history", Gap::complete);

        private final String label;

        @SuppressWarnings("ImmutableEnumChecker") // The predicates hold no state.
        private final Predicate<Gap> serves;

        Job(String label, Predicate<Gap> serves) {
            this.label = label;
            this.serves = serves;
        }
    }

    /** A job at one end of its gaps. Each end rests alone, since a node may have pruned only the deeper one. */
    private record Turn(Job job, boolean deepest) {}

    public Backfiller(Plan plan, Lease lease) {
        this.plan = plan;
        this.lease = lease;
        this.wallets = new WalletBackfill(plan, lease);
        this.registrations = new RegistryBackfill(plan, lease);
    }

    /** Takes one step, and says how long to rest before the next. */
    public Duration step() {
        Cursor cursor = lease.cursor().orElse(null);
        if (cursor == null) {
            return IDLE;
        }
        List<Gap> gaps = wallets.gaps(cursor);
        registrysTurn = !registrysTurn;
        List<Job> order = registrysTurn
                ? List.of(Job.ENROLLED, Job.REGISTRY, Job.ASKED, Job.OLDER)
                : List.of(Job.ENROLLED, Job.ASKED, Job.REGISTRY, Job.OLDER);
        for (Job job : order) {
            for (Turn turn : turns(job)) {
                if (!Instant.now().isBefore(restingUntil.getOrDefault(turn, Instant.MIN))
                        && attempt(turn, cursor, gaps)) {
                    deepestWentLast.put(job, turn.deepest());
                    return Duration.ZERO;
                }
            }
        }
        return IDLE;
    }

    /** The newest gap soon shares its scan with others, but a stream of new wallets must not starve the deepest. */
    private List<Turn> turns(Job job) {
        if (job == Job.REGISTRY || job == Job.OLDER) {
            return List.of(new Turn(job, false));
        }
        boolean last = deepestWentLast.getOrDefault(job, true);
        return List.of(new Turn(job, !last), new Turn(job, last));
    }

    /** A job that the node will not serve, for one because it has pruned those blocks, must not starve the others. */
    private boolean attempt(Turn turn, Cursor cursor, List<Gap> gaps) {
        Job job = turn.job();
        try {
            return job == Job.REGISTRY ? readRegistry(cursor) : readWallets(turn, cursor, gaps);
        } catch (RpcFailure failure) {
            if (RpcFailure.is(
                    failure, RpcFailure.Kind.UNAVAILABLE, RpcFailure.Kind.RATE_LIMITED, RpcFailure.Kind.PAST_HEAD)) {
                throw failure;
            }
            restingUntil.put(turn, Instant.now().plus(AFTER_REFUSAL));
            LOG.warnf("%s: cannot backfill %s: %s", plan.profile().name(), job.label, failure.getMessage());
            return true;
        }
    }

    private boolean readRegistry(Cursor cursor) {
        Registry registry = plan.registry();
        if (registry == null || (cursor.registryFrom() <= registry.firstBlock() && cursor.registryKeptTo() == null)) {
            return false;
        }
        long left = registrations.step(cursor, registry);
        report(Job.REGISTRY, left == 0, left + " blocks to go");
        return true;
    }

    private boolean readWallets(Turn turn, Cursor cursor, List<Gap> gaps) {
        Job job = turn.job();
        Comparator<Gap> byBlock = Comparator.comparingLong(Gap::fromBlock);
        Optional<Gap> first = gaps.stream().filter(job.serves).max(turn.deepest() ? byBlock.reversed() : byBlock);
        if (first.isEmpty()) {
            return false;
        }
        Instant started = Instant.now();
        Duration reached = Duration.between(wallets.step(cursor, first.get(), gaps), cursor.time());
        Duration goal = job == Job.OLDER ? plan.maxHistory() : plan.history();
        report(job, reached.compareTo(goal) >= 0, reached.toDays() + " of " + goal.toDays() + " days");
        if (job == Job.OLDER) {
            Instant now = Instant.now();
            restingUntil.put(turn, now.plus(Duration.between(started, now).multipliedBy(GENTLENESS)));
        }
        return true;
    }

    /** Work that is over before its first report is due goes unmentioned. */
    private void report(Job job, boolean done, String progress) {
        Instant now = Instant.now();
        Instant last = reported.computeIfAbsent(job, starting -> now);
        Duration every = job == Job.OLDER ? Plan.REPORT_EVERY.multipliedBy(20) : Plan.REPORT_EVERY;
        if (done) {
            reported.remove(job);
            if (!last.equals(now)) {
                LOG.infof("%s: backfilled %s", plan.profile().name(), job.label);
            }
        } else if (last.plus(every).isBefore(now)) {
            reported.put(job, now);
            LOG.infof("%s: backfilling %s, %s", plan.profile().name(), job.label, progress);
        }
    }
}
