package dev.counterfoil.indexer.follow;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.platform.database.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the covered wallets in step with enrolments and asks. A new one is covered from the block after the cursor. */
final class Tracking {
    /**
     * A hold can last 31 days. So a removed wallet is followed for 32 days of indexed time more, and neither a lagging
     * index nor a payment that was already allowed can escape its agent's budget.
     */
    private static final String RECONCILE = """
            with wanted as (
                select 'enrolled' scope, address wallet from gate.wallet
                where removed_at is null
                   or removed_at > (select least(now(), fresh_at) - interval '32 days' from chain.cursor where chain_id = $1)
                union
                select 'public', b.wallet
                from (select distinct token_id from request.registration where chain_id = $1) asked
                cross join lateral (
                    select wallet, active_from from chain.binding where chain_id = $1 and token_id = asked.token_id
                    order by until_position desc nulls first, from_position limit $2) b
                where b.active_from is not null),
            covered as (select scope, wallet from chain.coverage where chain_id = $1),
            added as (
                insert into chain.coverage (chain_id, scope, wallet, from_block, covered_since, complete)
                select $1, scope, wallet, block + 1, block_time, false
                from (table wanted except table covered) fresh, chain.cursor where chain_id = $1
                returning wallet),
            dropped as (
                delete from chain.coverage
                where chain_id = $1 and (scope, wallet) in (table covered except table wanted)
                returning wallet)
            select wallet from added union select wallet from dropped""";

    private final Lease lease;
    private final Runnable onChange;
    private @Nullable UUID epoch;
    private Map<Address, Boolean> enrolledByWallet = Map.of();

    Tracking(Lease lease, Runnable onChange) {
        this.lease = lease;
        this.onChange = onChange;
    }

    /** Every wallet to follow from the cursor on, with whether it is enrolled. */
    Map<Address, Boolean> reconcile(Cursor cursor) {
        Map<Address, Boolean> before = enrolledByWallet;
        boolean remembered = cursor.epoch().equals(epoch);
        // Forgotten first, so that a commit that fails, or only seems to, leaves nothing stale in memory.
        epoch = null;
        lease.commit(commit -> {
            commit.run(
                    Sql.of("delete from request.registration where asked_on < (now() at time zone 'utc')::date - 7"));
            List<Address> changed = commit.list(
                    commit.sql(RECONCILE).with(Agent.Registered.MOST_BINDINGS), row -> Sql.address(row, "wallet"));
            if (!changed.isEmpty() || !remembered) {
                commit.continueFrom(cursor);
                discardUntracked(commit, changed);
                changed.forEach(wallet -> commit.changed(Topics.COVERAGE, wallet));
                enrolledByWallet = read(commit);
            }
        });
        epoch = cursor.epoch();
        if (!enrolledByWallet.equals(before)) {
            onChange.run();
        }
        return enrolledByWallet;
    }

    /** Makes readers load these wallets again, because transfers have turned up behind the cursor. */
    static void revise(Commit commit, Set<Address> wallets) {
        if (!wallets.isEmpty()) {
            commit.run(
                    commit.sql("update chain.coverage set revision = default where chain_id = $1 and wallet = any($2)")
                            .with(wallets));
        }
    }

    /** Outflows stay, since budgets are kept from them. */
    private static void discardUntracked(Commit commit, List<Address> changed) {
        commit.run(commit.sql("""
                        with untracked as (
                            select unnest($2::bytea[]) wallet except select wallet from chain.coverage where chain_id = $1),
                        approvals as (
                            delete from chain.approval where chain_id = $1 and wallet = any(array(table untracked)))
                        delete from chain.transfer
                        where chain_id = $1 and wallet = any(array(table untracked)) and seq is null""").with(changed));
    }

    private static Map<Address, Boolean> read(Commit commit) {
        Sql wallets = commit.sql(
                "select wallet, bool_or(scope = 'enrolled') from chain.coverage where chain_id = $1 group by wallet");
        return commit.list(wallets, row -> row).stream()
                .collect(Collectors.toMap(row -> Sql.address(row, "wallet"), row -> row.getBoolean(1)));
    }
}
