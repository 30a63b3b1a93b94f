package dev.counterfoil.core.watch;

import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A payment, made or proposed, with what is known of it beyond the agent's own transfers.
 *
 * @param amount null if the token is not a dollar
 * @param plainKey whether a key alone controls the payee, as it does a delegated account; null if that was not read
 * @param balance the paying wallet's dollars just before; null if that was not read
 * @param vouched whether the operator has noted that the payee's resemblance to another address is innocent
 */
public record Payment(
        Instant time,
        Address payee,
        @Nullable Usd amount,
        @Nullable Boolean plainKey,
        @Nullable Usd balance,
        boolean vouched) {

    public Payment(Instant time, Address payee, @Nullable Usd amount) {
        this(time, payee, amount, null, null, false);
    }

    public Payment withCode(Measurement<PayeeState.Code> code) {
        Boolean key = code.known()
                .map(known -> known.kind() != PayeeState.CodeKind.CONTRACT)
                .orElse(null);
        return new Payment(time, payee, amount, key, balance, vouched);
    }

    public Payment withBalance(@Nullable Usd before) {
        return new Payment(time, payee, amount, plainKey, before, vouched);
    }

    public Payment vouchedFor(boolean innocent) {
        return new Payment(time, payee, amount, plainKey, balance, innocent);
    }
}
