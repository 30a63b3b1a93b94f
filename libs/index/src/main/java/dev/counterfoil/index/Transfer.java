package dev.counterfoil.index;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Habits;
import dev.counterfoil.core.watch.Payment;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A listed token entering or leaving one of an agent's wallets.
 *
 * @param usd null if the token is not a dollar
 */
public record Transfer(
        Bytes32 txHash,
        long block,
        int logIndex,
        Instant time,
        Direction direction,
        Address wallet,
        Address counterparty,
        Address token,
        BigInteger units,
        @Nullable Usd usd,
        @Nullable Bytes32 nonce,
        @Nullable Exclusion exclusion) {
    public enum Direction {
        IN,
        OUT
    }

    public long position() {
        return Counterparty.position(block, logIndex);
    }

    /** Whether it is a payment by the agent. */
    public boolean counted() {
        return direction == Direction.OUT && exclusion == null;
    }

    /** What it adds to the agent's history, if anything. */
    public Optional<Counterparty> asCounterparty() {
        Usd dollars = Objects.requireNonNullElse(usd, Usd.ZERO);
        if (counted()) {
            return Optional.of(new Counterparty(counterparty, position(), 1, dollars, dollars));
        }
        boolean known = direction == Direction.OUT ? units.signum() > 0 : !Counterparty.FUNDING_FLOOR.exceeds(dollars);
        return known
                ? Optional.of(new Counterparty(counterparty, position(), 0, Usd.ZERO, Usd.ZERO))
                : Optional.empty();
    }

    /** As the scorer is asked about it, if it is {@link #counted}. */
    public Payment asPayment() {
        return new Payment(time, counterparty, usd);
    }

    /** Tells the agent's habits of it, whatever it is. */
    public void feed(Habits habits) {
        if (counted()) {
            habits.paid(asPayment());
        } else if (direction == Direction.IN) {
            habits.received(counterparty, usd);
        } else if (units.signum() == 0) {
            habits.sentNothing(counterparty);
        } else {
            habits.sentUncounted(counterparty);
        }
    }
}
