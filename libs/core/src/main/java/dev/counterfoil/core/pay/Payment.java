package dev.counterfoil.core.pay;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One payment, and the rules by which it moves on. A move that does not apply gives the payment back as it was, so
 * moves may race and be repeated.
 *
 * @param validBefore set once it is signed
 * @param txHash of the transaction that used or cancelled it; while it is only signed, a facilitator's word
 * @param unanswered whether it is a transfer whose outcome the agent has not been told
 * @param records of each step so far; the first has the payment's own id
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Payment(
        UUID id,
        State state,
        Order order,
        @Nullable Judgement gate,
        @Nullable Approval approval,
        @Nullable Instant validBefore,
        @Nullable Bytes32 txHash,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unanswered,
        List<UUID> records) {

    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

    public static Payment asked(UUID id, Order order) {
        return new Payment(id, State.ASKED, order, null, null, null, null, false, List.of(id));
    }

    /** Whether the next step is to ask the Gate. */
    public boolean awaitsGate(Instant now) {
        return (state == State.ASKED || state == State.APPROVED) && !overdue(now);
    }

    public boolean awaitsOperator(Instant now) {
        return (state == State.PENDING || state == State.APPROVED) && !overdue(now);
    }

    /** The codes of the warnings that its approvers saw. */
    public List<String> approvedWarnings() {
        return state == State.APPROVED && gate != null
                ? gate.reasons().stream().map(Reason::code).distinct().toList()
                : List.of();
    }

    /**
     * Signed only on a hold that cannot be released, and for no longer than that lasts.
     *
     * @param ifWarned the approvals that it then needs, afresh
     */
    public Payment judged(Judgement said, Approval ifWarned, Instant now) {
        if (!awaitsGate(now)) {
            return this;
        }
        // A hold stays binding once it is, even if an answer that allowed was lost and this one warns.
        boolean cleared =
                said.reasons().stream().allMatch(reason -> approvedWarnings().contains(reason.code()));
        boolean held = said.heldUntil() != null && said.decision() != Level.BLOCK && cleared;
        boolean warned = !held && said.decision() == Level.WARN;
        return new Payment(
                id,
                held ? State.SIGNED : warned ? State.PENDING : State.REFUSED,
                order,
                said,
                warned ? ifWarned : approval,
                held ? said.heldUntil() : null,
                null,
                false,
                records);
    }

    public Payment approvedBy(UUID token, Instant now) {
        if (approval == null || state != State.PENDING || overdue(now)) {
            return this;
        }
        Approval given = approval.givenBy(token);
        return moved(given.missing() == 0 ? State.APPROVED : State.PENDING, given, null, false);
    }

    /** One refusal outweighs any approvals, until it is signed. */
    public Payment declinedBy(UUID token, Instant now) {
        return approval != null && awaitsOperator(now)
                ? moved(State.DECLINED, approval.refusedBy(token), null, false)
                : this;
    }

    /** Time alone never ends a signed payment. */
    public Payment lapsed(Instant now) {
        return state != State.SIGNED && overdue(now) ? moved(State.LAPSED, approval, null, false) : this;
    }

    /** As a final block shows it: settled, cancelled or expired. */
    public Payment ended(State shown, @Nullable Bytes32 transaction) {
        return state == State.SIGNED ? moved(shown, approval, transaction, unanswered) : this;
    }

    /** Notes what the agent was told of a transfer: the facilitator's hash, or none. */
    public Payment told(@Nullable Bytes32 reported) {
        boolean unconfirmed = state == State.SIGNED && txHash == null;
        return validBefore == null ? this : moved(state, approval, unconfirmed ? reported : txHash, reported == null);
    }

    public Payment recordedAs(UUID record) {
        return new Payment(
                id,
                state,
                order,
                gate,
                approval,
                validBefore,
                txHash,
                unanswered,
                Stream.concat(records.stream(), Stream.of(record)).toList());
    }

    /** Only of a payment that was signed. */
    public Authorization authorization() {
        return new Authorization(
                order.wallet(),
                order.payee(),
                new BigInteger(order.amount()),
                Objects.requireNonNull(validBefore, "it was never signed"),
                order.nonce());
    }

    /** When it can go no further as it is; null once it has ended. */
    public @Nullable Instant dueAt() {
        return switch (state) {
            case ASKED -> RecordIds.time(id).plus(PATIENCE);
            case PENDING, APPROVED -> Objects.requireNonNull(approval).until();
            case SIGNED -> validBefore;
            default -> null;
        };
    }

    /**
     * Until when the same request finds this payment, and makes no other; null if it does not. With no idempotency key
     * that is only while the agent is still owed an answer, so that it can buy the same thing twice.
     */
    public @Nullable Instant repeatedUntil(boolean keyed) {
        return switch (state) {
            case ASKED -> keyed ? dueAt() : null;
            case PENDING, APPROVED -> dueAt();
            case DECLINED -> keyed ? NEVER : Objects.requireNonNull(approval).until();
            case SIGNED -> keyed || unanswered ? NEVER : null;
            case SETTLED ->
                keyed ? NEVER : unanswered ? authorization().validBefore().plus(Duration.ofDays(1)) : null;
            case CANCELLED, EXPIRED -> keyed ? NEVER : null;
            case REFUSED, LAPSED -> null;
        };
    }

    private boolean overdue(Instant now) {
        Instant due = dueAt();
        return due != null && !now.isBefore(due);
    }

    private Payment moved(State next, @Nullable Approval given, @Nullable Bytes32 transaction, boolean untold) {
        return new Payment(id, next, order, gate, given, validBefore, transaction, untold, records);
    }
}
