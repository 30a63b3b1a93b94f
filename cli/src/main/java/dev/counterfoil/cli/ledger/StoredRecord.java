package dev.counterfoil.cli.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A row of {@code ledger.record}. */
final class StoredRecord {
    private final UUID id;
    private final String writer;
    private final byte[] body;

    /** The columns that repeat the body, so that it can be found. */
    private final List<Object> columns;

    private StoredRecord(ResultSet row) throws SQLException {
        this.id = row.getObject("id", UUID.class);
        this.writer = row.getString("writer");
        this.body = row.getBytes("body");
        this.columns = Arrays.asList(
                id,
                row.getString("kind"),
                row.getInt("version"),
                row.getObject("operator_id"),
                row.getString("subject"),
                row.getString("tag"));
    }

    /** Those that exist, of these leaves. The bounds spare the partitions of other months. */
    static Map<UUID, StoredRecord> of(Connection database, List<Leaves.Leaf> leaves) throws SQLException {
        UUID[] ids = leaves.stream().map(Leaves.Leaf::id).toArray(UUID[]::new);
        Map<UUID, StoredRecord> found = new HashMap<>();
        try (var query = database.prepareStatement(
                "select r.* from unnest(?::uuid[], ?::text[]) wanted(id, writer),"
                        + " lateral (select * from ledger.record where id = wanted.id and writer = wanted.writer offset 0) r")) {
            query.setArray(1, database.createArrayOf("uuid", ids));
            query.setArray(
                    2,
                    database.createArrayOf(
                            "text", leaves.stream().map(Leaves.Leaf::writer).toArray()));
            for (ResultSet rows = query.executeQuery(); rows.next(); ) {
                var record = new StoredRecord(rows);
                found.put(record.id, record);
            }
        }
        return found;
    }

    byte[] body() {
        return body;
    }

    /** Its envelope, once the record is shown to be this leaf's, with columns that say what its body says. */
    Envelope<JsonNode> check(Leaves.Leaf leaf) {
        Envelope<JsonNode> envelope = check(leaf, body);
        List<Object> said = Arrays.asList(
                envelope.id(),
                envelope.kind(),
                envelope.version(),
                envelope.operator(),
                envelope.subject(),
                envelope.tag());
        if (!columns.equals(said) || !writer.equals(leaf.writer())) {
            throw new Unproven(leaf.name() + " was refiled: its columns no longer say what its body says");
        }
        return envelope;
    }

    static Envelope<JsonNode> check(Leaves.Leaf leaf, byte[] body) {
        if (!leaf.asNumbered()) {
            throw new Unproven(leaf.name() + " is not what was logged there: its leaf was changed or moved");
        } else if (!Bytes32.of(Hashes.sha256(body)).equals(leaf.digest())) {
            throw new Unproven(leaf.name() + " was changed: it no longer matches its leaf");
        }
        Envelope<JsonNode> envelope = Envelope.read(body, JsonNode.class);
        if (!envelope.id().equals(leaf.id())) {
            throw new Unproven(leaf.name() + " holds the body of record " + envelope.id());
        }
        return envelope;
    }
}
