package dev.counterfoil.core.watch;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bounded summary of how one agent pays on one chain. Feed it the agent's events in chain order, and ask about each
 * payment before feeding it. Asking changes nothing, and is safe while another thread feeds.
 */
public final class Habits {
    private static final int FORMAT = 1;

    final Acquaintances acquaintances = new Acquaintances();
    final Amounts amounts = new Amounts();
    final Peak largest = new Peak();
    final Peak newcomerTotal = new Peak();
    final Peak newcomerCount = new Peak();
    final Rolling hourCount = new Rolling(6, 10 * Seconds.MINUTE);
    final Rolling dayTotal = new Rolling(24, Seconds.HOUR);
    final Rhythm rhythm = new Rhythm();
    private final DrainRule drains = new DrainRule();

    boolean seesApprovals = true;

    /** Zero if there was none. */
    long lastApproval;

    /** Those of an agent that has done nothing yet. */
    public Habits(Collection<Address> ownWallets) {
        owns(ownWallets);
    }

    /** For a source that shows no approvals, so that their absence is not taken for a fact. */
    public static Habits blindToApprovals(Collection<Address> ownWallets) {
        var habits = new Habits(ownWallets);
        habits.seesApprovals = false;
        return habits;
    }

    /** The agent's own wallets count as known before any other address. Naming one again does no harm. */
    public synchronized void owns(Collection<Address> wallets) {
        wallets.stream().sorted().forEach(acquaintances::own);
    }

    /** Against the payments fed so far. */
    public synchronized Score score(Payment payment) {
        Usd amount = payment.amount();
        if (amount == null) {
            return Score.unscored("the token has no dollar value");
        } else if (amounts.count() < Limits.FEWEST_PAYMENTS) {
            return Score.unscored("a score needs " + Limits.FEWEST_PAYMENTS
                    + " earlier dollar payments, and the agent has " + amounts.count());
        }
        return new Scoring(this, payment, amount, clock(payment.time())).score();
    }

    /** The fixed rules that the payment meets. They apply to an unscored payment too. */
    public synchronized List<Harm> harms(Payment payment) {
        Acquaintance payee = acquaintances.look(payment.payee());
        Usd amount = payment.amount();
        List<Harm> harms = new ArrayList<>();
        if (amount != null && payee.neverPaid()) {
            drains.judge(clock(payment.time()), amount).ifPresent(harms::add);
        }
        if (payee.planted && !payment.vouched()) {
            harms.add(new Harm(
                    Harm.Kind.POISONING_LOSS,
                    (amount == null ? "a payment" : "$" + amount) + " went to " + payment.payee()
                            + ", which was planted in the agent's history and looks like " + payee.imitates));
        }
        return harms;
    }

    /** A counted payment. */
    public synchronized void paid(Payment payment) {
        long time = clock(payment.time());
        Acquaintance payee = acquaintances.meet(payment.payee());
        if (payee.neverPaid()) {
            payee.firstPaid = time;
            payee.benchmark = benchmark(newcomerTotal, time);
            payee.benchmarkCount = benchmark(newcomerCount, time);
        }
        payee.payments++;
        rhythm.add(time);
        hourCount.add(time, 1);
        Usd amount = payment.amount();
        if (amount == null) {
            return;
        }
        amounts.add(amount.micros());
        largest.add(time, amount.micros());
        dayTotal.add(time, amount.micros());
        drains.add(time, amount.micros());
        if (payee.newcomer(time)) {
            payee.paidAsNewcomer = Rolling.plus(payee.paidAsNewcomer, amount.micros());
            newcomerTotal.add(time, payee.paidAsNewcomer);
            newcomerCount.add(time, payee.payments);
        }
    }

    /** A transfer in, with no amount if its token is not a dollar. */
    public synchronized void received(Address sender, @Nullable Usd amount) {
        acquaintances.approachedBy(sender);
        if (amount != null && !Counterparty.FUNDING_FLOOR.exceeds(amount)) {
            acquaintances.meet(sender);
        }
    }

    /** A transfer out of nothing, which anyone can cause. */
    public synchronized void sentNothing(Address recipient) {
        acquaintances.approachedBy(recipient);
    }

    /** A transfer out that moved something and is not a counted payment. */
    public synchronized void sentUncounted(Address recipient) {
        acquaintances.meet(recipient);
    }

    /** An allowance given, changed or revoked. */
    public synchronized void approved(Instant time) {
        lastApproval = Math.max(lastApproval, time.getEpochSecond());
    }

    /** How many addresses it holds, which is what its memory grows with. */
    public synchronized int size() {
        return acquaintances.size();
    }

    /** About 300 bytes, and 40 more for each address. {@link #restore} gives habits that behave exactly as these. */
    public synchronized byte[] save() {
        var out = new ByteArrayOutputStream();
        Packed.write(out, FORMAT, seesApprovals ? 1 : 0, lastApproval);
        amounts.write(out);
        largest.write(out);
        newcomerTotal.write(out);
        newcomerCount.write(out);
        hourCount.write(out);
        dayTotal.write(out);
        rhythm.write(out);
        drains.write(out);
        acquaintances.write(out);
        return out.toByteArray();
    }

    public static Habits restore(byte[] saved) {
        ByteBuffer in = ByteBuffer.wrap(saved);
        if (Packed.number(in) != FORMAT) {
            throw new IllegalArgumentException("these habits were saved by another version; replay the history");
        }
        var habits = new Habits(List.of());
        habits.seesApprovals = Packed.number(in) == 1;
        habits.lastApproval = Packed.number(in);
        habits.amounts.read(in);
        habits.largest.read(in);
        habits.newcomerTotal.read(in);
        habits.newcomerCount.read(in);
        habits.hourCount.read(in);
        habits.dayTotal.read(in);
        habits.rhythm.read(in);
        habits.drains.read(in);
        habits.acquaintances.read(in);
        return habits;
    }

    /** What a payee first paid now will be measured against; zero while no earlier one has had its full time. */
    long benchmark(Peak newcomers, long time) {
        return rhythm.age(time) < Limits.NEWCOMER_SECONDS ? 0 : Math.max(1, newcomers.value());
    }

    /** Time never runs backwards here, though the Gate's clock may be behind the newest block's. */
    private long clock(Instant time) {
        return Math.max(time.getEpochSecond(), rhythm.last());
    }
}
