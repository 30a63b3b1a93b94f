package dev.counterfoil.core.watch;

import dev.counterfoil.core.value.Usd;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** The drain rule, and what it needs of the last 30 days. */
final class DrainRule {
    static final int MULTIPLE = 5;
    static final Usd SMALLEST_USD = Usd.parse("250");
    static final int EARLIER_PAYMENTS = 3;
    static final long LOOK_BACK_SECONDS = 30 * Seconds.DAY;
    static final int FALLING_AMOUNTS = 1_000;

    private record Paid(long time, long micros) {}

    /** Each payment that no later one has equalled, so oldest and largest first. */
    private final Deque<Paid> falling = new ArrayDeque<>();

    /** The times of the newest payments, newest first. */
    private final long[] latest = new long[EARLIER_PAYMENTS];

    void add(long time, long micros) {
        while (!falling.isEmpty() && falling.getLast().micros() <= micros) {
            falling.removeLast();
        }
        while (!falling.isEmpty() && falling.getFirst().time() < time - LOOK_BACK_SECONDS) {
            falling.removeFirst();
        }
        // At the bound, the smallest amount kept stands in for this smaller one.
        falling.addLast(new Paid(
                time, falling.size() == FALLING_AMOUNTS ? falling.removeLast().micros() : micros));
        System.arraycopy(latest, 0, latest, 1, EARLIER_PAYMENTS - 1);
        latest[0] = time;
    }

    /** For a payment to a never-paid address. */
    Optional<Harm> judge(long time, Usd amount) {
        long from = Math.max(1, time - LOOK_BACK_SECONDS);
        if (SMALLEST_USD.exceeds(amount) || latest[EARLIER_PAYMENTS - 1] < from) {
            return Optional.empty();
        }
        return falling.stream()
                .filter(paid -> paid.time() >= from)
                .findFirst()
                .filter(largest -> amount.micros() / MULTIPLE >= largest.micros())
                .map(largest -> new Harm(
                        Harm.Kind.DRAIN,
                        "$" + amount
                                + " went to a never-paid address, and the largest payment of the 30 days before was $"
                                + new Usd(largest.micros())));
    }

    void write(ByteArrayOutputStream out) {
        Packed.write(out, latest);
        Packed.write(out, falling.size());
        falling.forEach(paid -> Packed.write(out, paid.time(), paid.micros()));
    }

    void read(ByteBuffer in) {
        Packed.fill(in, latest);
        for (long left = Packed.number(in); left > 0; left--) {
            falling.addLast(new Paid(Packed.number(in), Packed.number(in)));
        }
    }
}
