package dev.counterfoil.indexer.wallets;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Scope;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.store.Commit;
import java.util.Collection;
import java.util.List;

/** Tells readers that wallets' coverage has changed, and when they must load a history again. */
public final class Revisions {
    /** Past this many wallets, they are not named one by one. */
    private static final int MOST_NAMED = 200;

    private Revisions() {}

    /** Transfers of these wallets have turned up behind the cursor. */
    public static void revise(Commit commit, Collection<Address> wallets) {
        if (!wallets.isEmpty()) {
            commit.run(commit.sql("""
                            update chain.tracked set revision = (select nextval('maintenance.serial'))
                            where chain_id = $1 and wallet = any($2)""").with(wallets));
        }
    }

    /** The same, where all of them belong to these scans. */
    public static void revise(Commit commit, Collection<Address> wallets, List<Long> scans) {
        if (wallets.size() <= MOST_NAMED) {
            revise(commit, wallets);
        } else {
            commit.run(commit.sql("update chain.scan set revision = default where chain_id = $1 and id = any($2)")
                    .with(scans));
        }
    }

    public static void announce(Commit commit, Scope scope, Collection<Address> wallets) {
        if (wallets.size() > MOST_NAMED) {
            announce(commit, scope);
        } else {
            wallets.forEach(wallet -> commit.changed(Topics.COVERAGE, wallet));
        }
    }

    public static void announce(Commit commit, Scope scope) {
        commit.changed(Topics.COVERAGE, scope);
    }
}
