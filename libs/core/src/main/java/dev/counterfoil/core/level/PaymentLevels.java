package dev.counterfoil.core.level;

import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Measurement.Measured;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import java.util.List;

/** L7 to L9, which rest on no document, so an agent without a registration can hold them too. */
final class PaymentLevels {
    static final Usd LEAST_BALANCE = Usd.parse("10");
    static final int FEWEST_COUNTERPARTIES = 3;

    private PaymentLevels() {}

    static List<Rung> of(Spending spending, List<Measurement<Usd>> balances) {
        Rung pays = pays(spending);
        if (!pays.isHeld()) {
            return List.of(pays, pays.blocksNext(), pays.blocksNext().blocksNext());
        }
        Rung funded = funded(spending, balances);
        Rung trades = trades(spending);
        // Too few counterparties settle L9 even while the balance is unread.
        boolean decides = funded.isHeld() || trades.result() == Rung.Result.NOT_HELD;
        return List.of(pays, funded, decides ? trades : funded.blocksNext());
    }

    private static Rung pays(Spending spending) {
        Spending.Payment newest = spending.newest();
        if (newest != null) {
            return seen(
                    spending, 7, true, "a counted payment in block %d: %s".formatted(newest.block(), newest.txHash()));
        } else if (!spending.complete()) {
            return Rung.notMeasured(7, uncovered(spending));
        } else if (spending.unreadFrom() != null) {
            return Rung.notMeasured(
                    7, "no counted payment among the newest transfers, and there are more than we read");
        }
        return seen(spending, 7, false, "no counted payment since " + spending.since());
    }

    /** Wallets that were read may hold enough by themselves. */
    private static Rung funded(Spending spending, List<Measurement<Usd>> balances) {
        Usd total = Usd.ZERO;
        Instant at = spending.at();
        long block = spending.block();
        String unread = null;
        for (Measurement<Usd> balance : balances) {
            if (balance instanceof Measured<Usd> read) {
                total = total.plus(read.value());
                at = read.measuredAt();
                block = read.block();
            } else if (balance instanceof NotMeasured<Usd> failed) {
                unread = failed.why();
            }
        }
        boolean enough = !LEAST_BALANCE.exceeds(total);
        if (unread != null && !enough) {
            return Rung.notMeasured(8, "a balance could not be read: " + unread);
        }
        String detail = "its wallets hold %s$%s in stablecoins".formatted(unread == null ? "" : "at least ", total);
        return Rung.measured(8, enough, detail, at, block);
    }

    private static Rung trades(Spending spending) {
        Instant start = spending.at().minus(Spending.WINDOW);
        // With part of the window missing, so might be what a counterparty sent back.
        if (spending.since() == null || spending.since().isAfter(start)) {
            return Rung.notMeasured(9, uncovered(spending));
        }
        boolean enough = spending.counterparties() >= FEWEST_COUNTERPARTIES;
        if (!enough && spending.unreadFrom() != null && spending.unreadFrom().isAfter(start)) {
            return Rung.notMeasured(
                    9, "too few counterparties among the newest transfers, and there are more than we read");
        }
        return seen(spending, 9, enough, "independent counterparties paid in 30 days: " + spending.counterparties());
    }

    private static String uncovered(Spending spending) {
        return spending.since() == null
                ? "not all of its wallets are tracked"
                : "its transfers are known only since " + spending.since();
    }

    private static Rung seen(Spending spending, int level, boolean held, String detail) {
        return Rung.measured(level, held, detail, spending.at(), spending.block());
    }
}
