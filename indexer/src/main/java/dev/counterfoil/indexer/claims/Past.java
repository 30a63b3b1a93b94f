package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.claims.Code;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The records of a claim that bear on its next check. They come from the ledger, so no other table has to last. */
record Past(Envelope<ClaimRecord> first, Envelope<ClaimRecord> standing, Envelope<ClaimRecord> last) {
    /** Marks the records that do not stand. */
    static final String SETBACK = "setback";

    private static final String READ = """
            select given.id, first.body first,
                   (select body from ledger.indexer_record where subject = given.subject and tag is null
                    order by id desc limit 1) standing,
                   (select body from ledger.indexer_record where subject = given.subject order by id desc limit 1) last
            from unnest($1::bytea[], $2::text[]) given(id, subject), lateral (
                select body from ledger.indexer_record where subject = given.subject order by id limit 1) first""";

    /** Leaves out the claims that were never checked. */
    static Uni<Map<Bytes32, Past>> of(SqlClient client, List<Bytes32> claims) {
        return Sql.of(READ)
                .with(claims)
                .column(claims, ClaimRecord::subject)
                .list(
                        client,
                        row -> Map.entry(
                                Sql.word(row, "id"),
                                new Past(
                                        ClaimRecord.read(row, "first"),
                                        ClaimRecord.read(row, "standing"),
                                        ClaimRecord.read(row, "last"))))
                .map(pasts -> pasts.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** A receipt that goes missing before its block is final was more likely reorganised away than pruned. */
    boolean yieldsTo(Result.Checked check) {
        Verdict earlier = standing.content().verdict();
        return earlier.saysTheSameAs(check.verdict())
                || earlier.yieldsTo(check.verdict())
                || (check.claim().ticket().provisional() && check.verdict().code() == Code.RECEIPT_UNAVAILABLE);
    }

    /** The record that already says this, if there is one to count it on. */
    Optional<Envelope<ClaimRecord>> repeatedBy(Verdict verdict, boolean stands) {
        return Optional.of(stands ? standing : last)
                .filter(record -> record.content().stands() == stands
                        && record.content().verdict().saysTheSameAs(verdict));
    }
}
