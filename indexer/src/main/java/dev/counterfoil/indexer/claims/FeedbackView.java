package dev.counterfoil.indexer.claims;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.index.Columns;
import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * One feedback. A string is null if it is empty, and otherwise fenced, which keeps only its beginning.
 *
 * @param value the integer that was logged
 * @param decimalValue the same with its point in place. What it measures depends on the tags
 * @param claimId null, as is the verdict, if there is no URI
 */
@RegisterForReflection
public record FeedbackView(
        BigInteger agentId,
        Address client,
        BigInteger index,
        String value,
        int valueDecimals,
        String decimalValue,
        @Nullable Untrusted tag1,
        @Nullable Untrusted tag2,
        @Nullable Untrusted endpoint,
        @Nullable Untrusted uri,
        Bytes32 hash,
        boolean revoked,
        long responses,
        long block,
        int logIndex,
        Bytes32 txHash,
        @Nullable Bytes32 claimId,
        @Nullable VerdictView verdict) {

    /** What anyone, not only the agent, appended to a feedback. */
    public record Response(
            Address responder, @Nullable Untrusted uri, Bytes32 hash, long block, int logIndex, Bytes32 txHash) {
        static Response of(Row row) {
            return new Response(
                    Sql.address(row, "responder"),
                    fenced(row, "erc8004.response.", "uri"),
                    Sql.word(row, "hash"),
                    row.getLong("block"),
                    row.getInteger("log_index"),
                    Sql.word(row, "tx_hash"));
        }
    }

    static FeedbackView of(Row row) {
        BigInteger value = Columns.whole(row, "value");
        int decimals = row.getInteger("value_decimals");
        String source = "erc8004.feedback.";
        return new FeedbackView(
                Columns.whole(row, "token_id"),
                Sql.address(row, "client"),
                Columns.whole(row, "feedback_index"),
                value.toString(),
                decimals,
                new BigDecimal(value, decimals).toPlainString(),
                fenced(row, source, "tag1"),
                fenced(row, source, "tag2"),
                fenced(row, source, "endpoint"),
                fenced(row, source, "uri"),
                Sql.word(row, "hash"),
                row.getBoolean("revoked"),
                row.getLong("responses"),
                row.getLong("block"),
                row.getInteger("log_index"),
                Sql.word(row, "tx_hash"),
                Sql.nullable(row, "claim_id", Sql::word),
                VerdictView.of(row));
    }

    private static @Nullable Untrusted fenced(Row row, String source, String column) {
        byte[] text = Sql.bytes(row, column);
        return text.length == 0 ? null : new Untrusted(source + column, new String(text, UTF_8));
    }
}
