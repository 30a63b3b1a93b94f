package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One agent's spend as a backtest replays it, in time order. A payment to a payee counts in every window. */
public final class ReplayedSpend {
    private record Key(Window window, @Nullable Address payee) {}

    private record Paid(Instant at, Usd amount) {}

    private static final class Running {
        private final Deque<Paid> payments = new ArrayDeque<>();
        private Usd sum = Usd.ZERO;
    }

    private final List<Window> windows;
    private final Map<Key, Running> running = new HashMap<>();

    public ReplayedSpend(Policy policy) {
        this.windows = policy.windows();
    }

    public Usage usage(Window window, Address payee, Instant now) {
        Running in = running(window, payee);
        while (window.period() != null
                && !in.payments.isEmpty()
                && !in.payments.getFirst().at().isAfter(now.minus(window.period()))) {
            in.sum = in.sum.less(in.payments.removeFirst().amount());
        }
        return new Usage.Known(in.sum, Usd.ZERO, in.payments.size());
    }

    public void add(Address payee, Usd amount, Instant at) {
        for (Window window : windows) {
            Running in = running(window, payee);
            in.payments.addLast(new Paid(at, amount));
            in.sum = in.sum.plus(amount);
        }
    }

    private Running running(Window window, Address payee) {
        return running.computeIfAbsent(
                new Key(window, window.per() == Window.Per.PAYEE ? payee : null), unused -> new Running());
    }
}
