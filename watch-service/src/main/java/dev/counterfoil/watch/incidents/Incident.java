package dev.counterfoil.watch.incidents;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.index.Binding;
import dev.counterfoil.index.Columns;
import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A payment that met the drain rule or was a poisoning loss.
 *
 * @param agent its token id or its enrolled name
 * @param time of the payment
 * @param note why it is no longer open
 */
@RegisterForReflection(ignoreNested = false)
public record Incident(
        UUID id,
        Harm.Kind kind,
        State state,
        long chain,
        String agent,
        Bytes32 txHash,
        long block,
        Instant time,
        Address wallet,
        Address payee,
        @Nullable Usd amountUsd,
        String detail,
        Instant openedAt,
        @Nullable Note note,
        String definition) {

    /** A person closes an incident, and the Watch withdraws one. */
    @Schema(name = "IncidentState")
    public enum State {
        OPEN,
        CLOSED,
        WITHDRAWN
    }

    /** With the id of its record. */
    @Schema(name = "IncidentNote")
    public record Note(UUID id, String text, Instant at) {}

    static Incident of(Row row) {
        Harm.Kind kind = Columns.constant(row, "kind", Harm.Kind.class);
        String note = row.getString("note");
        return new Incident(
                row.getUUID("id"),
                kind,
                Columns.constant(row, "state", State.class),
                row.getLong("chain_id"),
                row.getString("reference"),
                Sql.word(row, "tx_hash"),
                Binding.blockOf(row.getLong("position")),
                Sql.time(row, "time"),
                Sql.address(row, "wallet"),
                Sql.address(row, "payee"),
                Sql.nullable(row, "usd", Sql::usd),
                row.getString("detail"),
                Sql.time(row, "opened_at"),
                note == null ? null : new Note(row.getUUID("note_id"), note, Sql.time(row, "noted_at")),
                kind.definition());
    }
}
