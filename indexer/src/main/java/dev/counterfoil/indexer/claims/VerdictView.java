package dev.counterfoil.indexer.claims;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.counterfoil.core.claims.Code;
import dev.counterfoil.core.claims.Commitment;
import dev.counterfoil.core.claims.Outcome;
import dev.counterfoil.core.claims.Payment;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.index.Columns;
import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The verdict that stands, and what follows from it together with other claims' verdicts.
 *
 * @param notCovered what the commitment leaves open to change
 * @param citedByOthers whether any other feedback, earlier or later, cites the same transaction
 * @param firstUse whether no earlier rating is grounded by the same transfer; null unless all the other tests hold
 * @param provisional a reorg could still change it, and it will be checked again
 * @param checkedAt when a check last gave this verdict
 * @param interrupted a later check that could not finish
 */
@RegisterForReflection
public record VerdictView(
        UUID id,
        @JsonUnwrapped Verdict observed,
        @Nullable String notCovered,
        @Nullable Boolean citedByOthers,
        @Nullable Boolean firstUse,
        @Nullable Boolean grounded,
        boolean provisional,
        Outcome firstOutcome,
        Instant checkedAt,
        long headBlock,
        @Nullable Interruption interrupted,
        String definition) {

    /** Joins what {@link #of} reads to the claim {@code c}. */
    static final String COLUMNS = """
            c.provisional, c.first_outcome, c.checked_at, c.confirmed_at, c.confirmed_block,
            (select body from ledger.indexer_record where id = c.verdict_id) verdict,
            (select body from ledger.indexer_record where id = c.setback_id) setback,
            (select true from finding.claim o where (o.payment_chain, o.payment_tx) = (c.payment_chain, c.payment_tx)
             and o.id <> c.id limit 1) cited_by_others,
            (select o.id from finding.claim o
             where (o.payment_chain, o.payment_tx, o.paid_log) = (c.payment_chain, c.payment_tx, c.paid_log)
             order by o.rated_at, o.chain_id, o.block, o.log_index limit 1) = c.id first_use""";

    public record Interruption(Code code, String reason, Instant at) {}

    /** Null if the claim has no verdict yet. */
    static @Nullable VerdictView of(Row row) {
        Envelope<ClaimRecord> record = Sql.nullable(row, "verdict", ClaimRecord::read);
        if (record == null) {
            return null;
        }
        Verdict verdict = record.content().verdict();
        Commitment commitment = verdict.commitment();
        Boolean firstUse = row.getBoolean("first_use");
        return new VerdictView(
                record.id(),
                verdict,
                commitment == null ? null : commitment.notCovered(),
                verdict.cited() == null ? null : Boolean.valueOf(row.getValue("cited_by_others") != null),
                firstUse,
                grounded(verdict, firstUse),
                row.getBoolean("provisional"),
                Columns.constant(row, "first_outcome", Outcome.class),
                Sql.time(row, "confirmed_at"),
                row.getLong("confirmed_block"),
                interruption(row),
                record.content().definition());
    }

    private static @Nullable Boolean grounded(Verdict verdict, @Nullable Boolean firstUse) {
        Payment payment = verdict.payment();
        if (payment == null) {
            return verdict.outcome() == Outcome.FALSE ? Boolean.FALSE : null;
        }
        return firstUse == null ? payment.canGround() : firstUse;
    }

    private static @Nullable Interruption interruption(Row row) {
        Envelope<ClaimRecord> setback = Sql.nullable(row, "setback", ClaimRecord::read);
        if (setback == null) {
            return null;
        }
        Verdict verdict = setback.content().verdict();
        return new Interruption(verdict.code(), verdict.reason(), Sql.time(row, "checked_at"));
    }
}
