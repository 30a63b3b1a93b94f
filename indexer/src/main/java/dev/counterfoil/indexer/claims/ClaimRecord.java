package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.claims.Citation;
import dev.counterfoil.core.claims.Movement;
import dev.counterfoil.core.claims.Payment;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Entry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;

/**
 * A verdict as the ledger keeps it.
 *
 * @param headBlock the newest indexed block of the feedback's chain
 * @param stands false for a check that could not finish, and so left the verdict before it in place
 */
@RegisterForReflection(
        targets = {ClaimRecord.class, Claim.Origin.class, Verdict.class, Citation.class, Payment.class, Movement.class})
record ClaimRecord(
        String definition, Claim.Origin feedback, Instant checkedAt, long headBlock, boolean stands, Verdict verdict) {
    static final Entry.Kind KIND = new Entry.Kind("claim_verdict", 1);

    static String subject(Bytes32 claim) {
        return "claim:" + claim.hex().substring(2);
    }

    static Envelope<ClaimRecord> read(Row row, String column) {
        return Envelope.read(Sql.bytes(row, column), ClaimRecord.class);
    }
}
