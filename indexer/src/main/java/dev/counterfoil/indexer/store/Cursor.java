package dev.counterfoil.indexer.store;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How far a chain is indexed.
 *
 * @param registryFrom the oldest block whose registry events are stored
 * @param registryStart the oldest block whose registry events are wanted; null if none are
 * @param registryKeptTo the newest block of the events kept from before the registry was switched off, if any
 * @param confirmedTo the newest followed block on which two readings have agreed
 * @param registryConfirmedFrom the oldest backfilled block on whose registry events two readings have agreed
 * @param auditedTo the newest block that has been searched for gaps
 */
public record Cursor(
        UUID epoch,
        long rewinds,
        long block,
        Bytes32 hash,
        Instant time,
        long registryFrom,
        @Nullable Long registryStart,
        @Nullable Long registryKeptTo,
        long confirmedTo,
        long registryConfirmedFrom,
        long auditedTo) {
    public static Cursor of(Row row) {
        return new Cursor(
                row.getUUID("epoch"),
                row.getLong("rewinds"),
                row.getLong("block"),
                Sql.word(row, "block_hash"),
                Sql.time(row, "block_time"),
                row.getLong("registry_from"),
                row.getLong("registry_start"),
                row.getLong("registry_kept_to"),
                row.getLong("confirmed_to"),
                row.getLong("registry_confirmed_from"),
                row.getLong("audited_to"));
    }

    /** Whether every block of the registries has been read. */
    public boolean hasWholeRegistry() {
        return registryStart != null && registryFrom <= registryStart && registryKeptTo == null;
    }

    /** Whether no block has been taken back between the two. */
    public boolean continues(Cursor earlier) {
        return epoch.equals(earlier.epoch) && rewinds == earlier.rewinds;
    }
}
