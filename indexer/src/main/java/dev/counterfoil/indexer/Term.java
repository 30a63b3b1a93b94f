package dev.counterfoil.indexer;

import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.wallets.WalletScan;
import dev.counterfoil.indexer.wallets.Watchlist;

/** What the workers of one lease share. They remember nothing from an earlier one, as another process may have come between. */
public record Term(Plan plan, Lease lease, Watchlist watchlist, WalletScan wallets) {
    public static Term begin(Plan plan, Lease lease) {
        return new Term(plan, lease, new Watchlist(), new WalletScan(plan.profile()));
    }
}
