package dev.counterfoil.indexer.backfill;

import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.store.Cursor;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A chore in the rota: the node that it reads from, and how long it stands back after trouble. */
final class Turn {
    private static final Logger LOG = Logger.getLogger(Turn.class);
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(30);
    private static final Duration LONGEST_DOUBT = Duration.ofMinutes(10);

    private final Plan plan;
    private final String label;
    private final Chore chore;
    private final Reader reader;
    private Instant restsUntil = Instant.MIN;
    private int doubts;
    private int failures;
    private @Nullable String trouble;

    Turn(Plan plan, String label, Chore chore, Reader reader) {
        this.plan = plan;
        this.label = label;
        this.chore = chore;
        this.reader = reader;
    }

    /** False if the chore had nothing to do, or is standing back. */
    boolean take(Cursor cursor, BooleanSupplier goOn) {
        if (Instant.now().isBefore(restsUntil)) {
            return false;
        }
        Chore.Result result;
        try {
            result = chore.step(cursor, reader, goOn);
        } catch (RpcFailure failure) {
            failed(failure);
            return true;
        }
        failures = 0;
        trouble = null;
        if (result == Chore.Result.DOUBT) {
            doubted();
        } else if (result == Chore.Result.PROGRESS) {
            doubts = 0;
        }
        return result != Chore.Result.NOTHING_TO_DO;
    }

    /** Why it could not finish its last step, if it could not. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble).map(cause -> "cannot read " + label + ": " + cause);
    }

    /**
     * Every node gets its try. Work that none will serve, for one because they have pruned those blocks, must not starve
     * the rest; an outage stops everything anyway, so it is thrown.
     */
    private void failed(RpcFailure failure) {
        reader.turn();
        if (++failures % reader.choices() != 0) {
            return;
        }
        if (RpcFailure.is(
                failure, RpcFailure.Kind.UNAVAILABLE, RpcFailure.Kind.RATE_LIMITED, RpcFailure.Kind.PAST_HEAD)) {
            throw failure;
        }
        restsUntil = Instant.now().plus(AFTER_REFUSAL);
        trouble = failure.getMessage();
        LOG.warnf("%s: %s", plan.profile().name(), trouble().orElseThrow());
    }

    /** Two more readings settle a passing loss, so those come at once. A node that keeps losing logs is asked less. */
    private void doubted() {
        reader.turn();
        int beyondUsual = ++doubts - 2;
        if (beyondUsual > 0) {
            Duration rest = plan.pollInterval().multipliedBy(1L << Math.min(20, beyondUsual / 2));
            restsUntil = Instant.now().plus(Collections.min(List.of(rest, LONGEST_DOUBT)));
            trouble = "the node's answers keep differing";
        }
    }
}
