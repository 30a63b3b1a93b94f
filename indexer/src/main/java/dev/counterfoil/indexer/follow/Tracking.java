package dev.counterfoil.indexer.follow;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Scope;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.wallets.Revisions;
import dev.counterfoil.indexer.wallets.Watchlist;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tracked wallets in step with enrolments, asks and the census. Those that are new at one poll share a scan,
 * and are covered from the block after the cursor.
 */
final class Tracking {
    /**
     * A hold can last 31 days. So a removed wallet is followed for 32 days of indexed time more, and neither a lagging
     * index nor a payment that was already allowed can escape its agent's budget.
     */
    private static final String ENROLLED = """
            select address from gate.wallet
            where removed_at is null
               or removed_at > (select least(now(), fresh_at) - interval '32 days' from chain.cursor where chain_id = $1)""";

    private static final String ASKED = """
            select b.wallet
            from (select distinct token_id from request.registration where chain_id = $1) asked
            cross join lateral (
                select wallet, active_from from chain.binding where chain_id = $1 and token_id = asked.token_id
                order by until_position desc nulls first, from_position limit %d) b
            where b.active_from is not null""".formatted(Agent.Registered.MOST_BINDINGS);

    private static final String BOUND =
            "select wallet from chain.binding where chain_id = $1 and active_from is not null";

    private static final String NEWLY_BOUND = """
            select unnest(array(
                select wallet from chain.binding
                where chain_id = $1 and token_id = r.token_id and active_from is not null))
            from chain.registration r where chain_id = $1 and serial > $3""";

    private static final String ADD = """
            with fresh as materialized (
                select distinct wallet from (%s) wanted(wallet)
                where not exists (
                    select from chain.tracked where chain_id = $1 and wallet = wanted.wallet and scope = $2 offset 0)),
            scan as (
                insert into chain.scan (chain_id, scope, from_block, confirmed_from, covered_since)
                select $1, $2, block + 1, block + 1, block_time from chain.cursor
                where chain_id = $1 and exists (table fresh)
                returning id),
            added as (
                insert into chain.tracked (chain_id, scan_id, scope, wallet)
                select $1, id, $2, wallet from fresh, scan order by wallet)
            select id from scan""";

    /** A thousand at a time, since their transfers go with them. */
    private static final String DROP = """
            delete from chain.tracked
            where chain_id = $1 and scope = $2 and wallet = any(array(
                select wallet from chain.tracked where chain_id = $1 and scope = $2 except (%s) limit 1000))
            returning wallet, scan_id""";

    private final Plan plan;
    private final Lease lease;
    private final Watchlist watchlist;
    private final Runnable onChange;
    private @Nullable Census census;
    private volatile boolean admitting = true;

    /** The bindings of registrations up to this serial were tracked, as of that cursor. */
    private record Census(Cursor asOf, long serial) {}

    Tracking(Plan plan, Lease lease, Watchlist watchlist, Runnable onChange) {
        this.plan = plan;
        this.lease = lease;
        this.watchlist = watchlist;
        this.onChange = onChange;
    }

    /** A commit that fails ends the lease, and this object and the watchlist with it. So neither can be left stale. */
    void reconcile(Cursor cursor) {
        var changed = new AtomicBoolean();
        lease.commit(commit -> {
            if (!watchlist.isOf(cursor)) {
                commit.continueFrom(cursor);
                watchlist.load(commit, cursor);
                changed.set(true);
            }
            commit.run(
                    Sql.of("delete from request.registration where asked_on < (now() at time zone 'utc')::date - 7"));
            int changes = add(commit, Scope.ENROLLED, ENROLLED)
                    + drop(commit, Scope.ENROLLED, ENROLLED)
                    + (admitting ? reconcilePublic(commit, cursor) : 0);
            if (changes > 0) {
                commit.continueFrom(cursor);
                changed.set(true);
            }
        });
        if (changed.get()) {
            onChange.run();
        }
    }

    void stopAdmitting() {
        admitting = false;
    }

    private int reconcilePublic(Commit commit, Cursor cursor) {
        return add(commit, Scope.PUBLIC, ASKED) + (plan.census() ? takeCensus(commit, cursor) : dropUnasked(commit));
    }

    /** It waits for the whole registry, so that all the wallets bound so far share one scan. */
    private int takeCensus(Commit commit, Cursor cursor) {
        commit.run(commit.sql("""
                update chain.cursor set census_at = now()
                where chain_id = $1 and coalesce(census_at < now() - interval '1 hour', true)"""));
        if (!cursor.hasWholeRegistry()) {
            return 0;
        }
        long serial = commit.list(
                        commit.sql("select coalesce(max(serial), 0) from chain.registration where chain_id = $1"),
                        row -> row.getLong(0))
                .get(0);
        Census last = census;
        census = new Census(cursor, serial);
        if (last == null || !cursor.continues(last.asOf())) {
            return add(commit, Scope.PUBLIC, BOUND) + drop(commit, Scope.PUBLIC, BOUND);
        }
        return serial == last.serial() ? 0 : add(commit, Scope.PUBLIC, NEWLY_BOUND, last.serial());
    }

    /** A census takes long to read, so one start without it must not throw it away. It lapses as an ask does. */
    private int dropUnasked(Commit commit) {
        Sql lately =
                commit.sql("select from chain.cursor where chain_id = $1 and census_at > now() - interval '7 days'");
        return commit.run(lately) > 0 ? 0 : drop(commit, Scope.PUBLIC, ASKED);
    }

    /** Gives the number of scans begun, which is at most one. */
    private int add(Commit commit, Scope scope, String wanted, Object... parameters) {
        List<Long> scans =
                commit.list(commit.sql(ADD.formatted(wanted)).with(scope).with(parameters), row -> row.getLong(0));
        for (long scan : scans) {
            watchlist.added(commit, scan);
            Revisions.announce(commit, scope, watchlist.of(scan));
        }
        return scans.size();
    }

    private int drop(Commit commit, Scope scope, String wanted) {
        List<Row> rows = commit.list(commit.sql(DROP.formatted(wanted)).with(scope), row -> row);
        if (rows.isEmpty()) {
            return 0;
        }
        Set<Address> wallets =
                rows.stream().map(row -> Sql.address(row, "wallet")).collect(Collectors.toSet());
        commit.run(commit.sql("""
                        delete from chain.scan s where chain_id = $1 and id = any($2)
                        and not exists (select from chain.tracked where scan_id = s.id)""").column(rows, row -> row.getLong("scan_id")));
        discardUntracked(commit, wallets);
        watchlist.dropped(scope, wallets);
        Revisions.announce(commit, scope, wallets);
        return rows.size();
    }

    /** Outflows stay, since budgets are kept from them. */
    private static void discardUntracked(Commit commit, Set<Address> dropped) {
        commit.run(commit.sql("""
                        with untracked as (
                            select unnest($2::bytea[]) wallet
                            except select wallet from chain.tracked where chain_id = $1 and wallet = any($2)),
                        approvals as (
                            delete from chain.approval where chain_id = $1 and wallet = any(array(table untracked)))
                        delete from chain.transfer
                        where chain_id = $1 and wallet = any(array(table untracked)) and seq is null""").with(dropped));
    }
}
