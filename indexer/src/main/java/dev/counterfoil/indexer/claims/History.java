package dev.counterfoil.indexer.claims;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.UUID;

/** Every verdict that a claim has had, whether or not its feedback is still on the chain. */
@Singleton
public class History {
    static final UUID START = new UUID(0, 0);

    private final Pool pool;

    /**
     * One recorded verdict.
     *
     * @param stood false for a check that could not finish, and so left the verdict before it in place
     * @param checks how many gave this verdict, from the first to the last that are named here
     */
    @RegisterForReflection
    public record RecordedVerdict(
            UUID id,
            @JsonUnwrapped Verdict observed,
            boolean stood,
            long checks,
            Instant checkedAt,
            long headBlock,
            Instant lastCheckedAt,
            long lastHeadBlock,
            String definition) {}

    History(Pool pool) {
        this.pool = pool;
    }

    /** Oldest first. */
    Uni<Page<RecordedVerdict>> of(Bytes32 claim, UUID after, int size) {
        return Sql.of("""
                        select body, repeats, last_at, last_block
                        from ledger.indexer_record left join finding.claim_repeat on record_id = id
                        where subject = $1 and id > $2 order by id limit $3""")
                .with(ClaimRecord.subject(claim), after, size + 1)
                .list(pool, History::verdict)
                .map(rows -> Page.of(rows, size, RecordedVerdict::id));
    }

    private static RecordedVerdict verdict(Row row) {
        Envelope<ClaimRecord> envelope = ClaimRecord.read(row, "body");
        ClaimRecord record = envelope.content();
        boolean repeated = row.getValue("repeats") != null;
        return new RecordedVerdict(
                envelope.id(),
                record.verdict(),
                record.stands(),
                repeated ? row.getLong("repeats") + 1 : 1,
                record.checkedAt(),
                record.headBlock(),
                repeated ? Sql.time(row, "last_at") : record.checkedAt(),
                repeated ? row.getLong("last_block") : record.headBlock(),
                record.definition());
    }
}
