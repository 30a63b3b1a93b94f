package dev.counterfoil.core.claims;

import dev.counterfoil.core.value.Address;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A parsed claim of a payment, which the chain must now answer. It gives one verdict. */
public final class OpenClaim implements Reading {
    private final Rating rating;
    private final Citation cited;
    private final Notes notes;

    OpenClaim(Rating rating, Citation cited, Notes notes) {
        this.rating = rating;
        this.cited = cited;
        this.notes = notes;
    }

    public Citation cited() {
        return cited;
    }

    public void note(Caveat caveat) {
        notes.caveats.add(caveat);
    }

    public Verdict ends(Code code, String observation) {
        return notes.verdict(code, observation);
    }

    /** The transfer that bears the claim out. Of several, the rater's comes first, then the named payer's. */
    public Optional<Movement> transferIn(Execution execution) {
        return execution.movements().stream()
                .filter(movement -> execution.succeeded() && isPayment(movement) && isAsCited(movement))
                .min(Comparator.comparing(
                                (Movement movement) -> !movement.from().equals(rating.client()))
                        .thenComparing(movement -> !movement.from().equals(cited.payer()))
                        .thenComparing(Movement::amount, Comparator.reverseOrder()));
    }

    /** Null if the rater only sent the asset to whoever paid, as to a router: logs do not show whose money went on. */
    public @Nullable Boolean raterPaid(Execution execution, Movement transfer) {
        if (transfer.from().equals(rating.client())) {
            return true;
        }
        boolean funded = execution.movements().stream()
                .anyMatch(movement -> isPayment(movement)
                        && movement.from().equals(rating.client())
                        && movement.to().equals(transfer.from()));
        return funded ? null : Boolean.FALSE;
    }

    public Verdict paid(Payment payment) {
        Movement transfer = payment.transfer();
        noteIf(cited.payee() == null, Caveat.NO_PAYEE_NAMED);
        noteIf(cited.payer() != null && !transfer.from().equals(cited.payer()), Caveat.OTHER_PAYER);
        noteIf(cited.asset() != null && !isAsset(cited.asset(), transfer), Caveat.OTHER_ASSET);
        noteIf(cited.amount() != null && !isAmount(new BigDecimal(cited.amount()), transfer), Caveat.OTHER_AMOUNT);
        noteIf(!payment.realValue(), Caveat.TEST_NETWORK);
        notes.payment = payment;
        return ends(Code.PAID, "The transaction succeeded and " + moved(transfer) + ".");
    }

    /** For a transaction in which {@link #transferIn} finds nothing. */
    public Verdict unpaid(Execution execution) {
        if (!execution.succeeded()) {
            return ends(Code.REVERTED, "The transaction reverted.");
        }
        List<Movement> moving =
                execution.movements().stream().filter(Movement::movesSomething).toList();
        Optional<Movement> unlisted = moving.stream().filter(this::isAsCited).findFirst();
        if (unlisted.isPresent()) {
            return ends(
                    Code.UNLISTED_TOKEN,
                    "The only transfer that fits is logged by " + unlisted.get().token()
                            + ", which is not a listed token. Any contract can log a transfer.");
        }
        Optional<Movement> elsewhere =
                moving.stream().filter(Movement::isListed).findFirst();
        if (cited.payee() == null && elsewhere.isPresent()) {
            return ends(
                    Code.PAYMENT_NOT_VISIBLE,
                    "The document names no payee, and no transfer comes from its payer or involves the rater.");
        } else if (mayHidePayment(execution, moving)) {
            return ends(
                    Code.PAYMENT_NOT_VISIBLE,
                    "No transfer fits, but the transaction called a contract that may have passed the native coin on.");
        } else if (elsewhere.isPresent()) {
            return ends(
                    Code.PAID_ANOTHER,
                    "The transaction paid nothing to " + cited.payee() + ". It " + moved(elsewhere.get()) + ".");
        }
        boolean hollow = execution.movements().stream().anyMatch(this::isAsCited);
        return ends(
                Code.NOTHING_PAID,
                hollow
                        ? "The transfer that fits is of zero, or from an address to itself."
                        : "The transaction moved no listed token and no native coin.");
    }

    /** A payer that called a contract itself, with no value, cannot have paid in the native coin. */
    private boolean mayHidePayment(Execution execution, List<Movement> moving) {
        boolean hasValue = moving.stream().anyMatch(movement -> movement.token() == null);
        boolean paidInTokens = moving.stream().anyMatch(this::isPayersTokens);
        return switch (execution.ran()) {
            case NOTHING_HIDDEN -> false;
            case A_CONTRACT -> hasValue || (!paidInTokens && !execution.sender().equals(cited.payer()));
            case SENDERS_CODE -> hasValue || !paidInTokens;
        };
    }

    /** A bundle holds other people's transfers too, and those do not show how the payer paid. */
    private boolean isPayersTokens(Movement movement) {
        boolean payers = cited.payer() == null || movement.from().equals(cited.payer());
        return payers && movement.isListed() && movement.token() != null;
    }

    private boolean isAsCited(Movement movement) {
        if (cited.payee() != null) {
            return movement.to().equals(cited.payee());
        }
        return movement.from().equals(cited.payer())
                || movement.from().equals(rating.client())
                || movement.to().equals(rating.client());
    }

    private static boolean isPayment(Movement movement) {
        return movement.isListed() && movement.movesSomething();
    }

    private static boolean isAsset(Address named, Movement transfer) {
        return named.equals(Objects.requireNonNullElse(transfer.token(), Address.ZERO));
    }

    private static boolean isAmount(BigDecimal named, Movement transfer) {
        return named.compareTo(transfer.amount()) == 0 || named.compareTo(new BigDecimal(transfer.units())) == 0;
    }

    private static String moved(Movement movement) {
        return "moved %s %s from %s to %s"
                .formatted(movement.amount().toPlainString(), movement.symbol(), movement.from(), movement.to());
    }

    private void noteIf(boolean applies, Caveat caveat) {
        if (applies) {
            note(caveat);
        }
    }
}
