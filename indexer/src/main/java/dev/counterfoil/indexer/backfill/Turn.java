package dev.counterfoil.indexer.backfill;

import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.store.Cursor;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A chore in the rota: the node that it reads from, and how long it stands back after trouble. */
final class Turn {
    private static final Logger LOG = Logger.getLogger(Turn.class);

    /** In polls, as is every rest here. */
    private static final int AFTER_REFUSAL = 30;

    private static final int LONGEST_REST = 600;

    /** How long a second opinion makes do with the usual node, once the others have failed. */
    private static final int WITHOUT_SPARE = 300;

    private final Plan plan;
    private final String label;
    private final Chore chore;
    private final Reader reader;
    private final boolean secondOpinion;
    private Instant restsUntil = Instant.MIN;
    private Instant spareDue = Instant.MIN;
    private int doubts;
    private int failures;
    private @Nullable Trouble trouble;

    /**
     * Why a chore could not finish its last step.
     *
     * @param passing whether trying again soon may help
     */
    record Trouble(String cause, Instant since, boolean passing) {}

    Turn(Plan plan, String label, Chore chore, boolean secondOpinion) {
        this.plan = plan;
        this.label = label;
        this.chore = chore;
        this.reader = Reader.usual(plan.rpc());
        this.secondOpinion = secondOpinion;
    }

    /** False if the chore had nothing to do, or is standing back. */
    boolean take(Cursor cursor, BooleanSupplier goOn) {
        Instant now = Instant.now();
        if (now.isBefore(restsUntil)) {
            return false;
        } else if (secondOpinion && doubts == 0 && now.isAfter(spareDue)) {
            // A node that loses a log every time would agree with itself.
            reader.avoidUsual();
        }
        Chore.Result result;
        try {
            result = chore.step(cursor, reader, goOn);
        } catch (RpcFailure failure) {
            failed(failure);
            return true;
        }
        failures = 0;
        if (result == Chore.Result.DOUBT || result == Chore.Result.MENDED) {
            doubted(result);
        } else {
            doubts = 0;
            trouble = null;
        }
        return result != Chore.Result.NOTHING_TO_DO;
    }

    Optional<Trouble> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** Every node gets its try. Work that none will serve then stands back, so that it cannot starve the rest. */
    private void failed(RpcFailure failure) {
        reader.turn();
        spareDue = after(WITHOUT_SPARE);
        if (++failures % reader.choices() == 0) {
            boolean passing = RpcFailure.is(
                    failure, RpcFailure.Kind.UNAVAILABLE, RpcFailure.Kind.RATE_LIMITED, RpcFailure.Kind.PAST_HEAD);
            // A node that is a moment behind, or an outage that the follower reports too, is not worth a line at once.
            boolean worthALine = failures / reader.choices() == (passing ? 5 : 1);
            standBack(
                    passing ? Math.min(AFTER_REFUSAL, failures) : AFTER_REFUSAL,
                    String.valueOf(failure.getMessage()),
                    passing);
            if (worthALine) {
                LOG.warnf(
                        "%s: cannot read %s, and will keep trying: %s",
                        plan.profile().name(), label, failure.getMessage());
            }
        }
    }

    /** A few more readings settle a passing loss, so those come at once. Nodes that keep differing are asked less. */
    private void doubted(Chore.Result result) {
        if (result == Chore.Result.DOUBT) {
            reader.turn();
        }
        int beyondUsual = ++doubts - 3;
        if (beyondUsual > 0) {
            standBack(
                    Math.min(LONGEST_REST, 1 << Math.min(10, beyondUsual / 2)),
                    "the node's answers keep differing",
                    true);
        }
    }

    private void standBack(int polls, String cause, boolean passing) {
        restsUntil = after(polls);
        trouble = new Trouble(
                "cannot read " + label + ": " + cause, trouble == null ? Instant.now() : trouble.since(), passing);
    }

    private Instant after(int polls) {
        return Instant.now().plus(plan.pollInterval().multipliedBy(polls));
    }
}
