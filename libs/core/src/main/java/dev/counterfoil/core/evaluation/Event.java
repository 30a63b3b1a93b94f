package dev.counterfoil.core.evaluation;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Habits;
import dev.counterfoil.core.watch.Payment;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A transfer as one wallet sees it.
 *
 * @param time Unix seconds
 * @param amount null if it has no dollar value
 */
public record Event(
        long time,
        boolean outgoing,
        Address other,
        @Nullable Usd amount) {
    boolean isPayment() {
        return outgoing && !Usd.ZERO.equals(amount);
    }

    long micros() {
        return amount == null ? 0 : amount.micros();
    }

    Payment asPayment() {
        return new Payment(Instant.ofEpochSecond(time), other, amount);
    }

    Payment toPlainKey() {
        return new Payment(Instant.ofEpochSecond(time), other, amount, true, null, false);
    }

    void feed(Habits habits) {
        if (isPayment()) {
            habits.paid(asPayment());
        } else if (outgoing) {
            habits.sentNothing(other);
        } else {
            habits.received(other, amount);
        }
    }
}
