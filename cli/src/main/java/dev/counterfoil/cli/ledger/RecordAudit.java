package dev.counterfoil.cli.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.check.Check;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.Unproven;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Hashes every record in the database, in the log's order, and holds the result to the signed checkpoints. */
final class RecordAudit implements AutoCloseable {
    /** A record that no commit announced, or one whose commit was marked as numbered and never was. */
    private static final String UNLOGGED = """
            select id from ledger.record
            except
            select encode(substr(ids, 16 * n + 1, 16), 'hex')::uuid
            from ledger.inbox i, generate_series(0, length(ids) / 16 - 1) n
            where (i.id >= 0 and not i.id <@ (select numbered from log.head)) or i.id in (select unnest(inbox_ids) from log.run)
            order by 1 limit 1""";

    private static final String COUNTS = """
            select (select count(*) from ledger.record),
                (select coalesce(sum(octet_length(ids) / 16), 0) from ledger.inbox
                 where id >= 0 and not id <@ (select numbered from log.head))""";

    private final Connection database;
    private final @Nullable Path archive;
    private final List<Manifest> manifests;
    private final Map<Manifest, BufferedReader> files = new HashMap<>();
    private final Map<String, String> writers = new HashMap<>(Map.of(Check.KIND, Manifest.WRITER));
    private long archived;

    /** What was checked. {@code waiting} records are committed and not in the tree yet. */
    record Tally(long records, long archived, long waiting) {}

    /** With no archive folder, the manifests' word is taken for the records that they cover. */
    RecordAudit(Connection database, @Nullable Path archive) throws SQLException {
        // One snapshot, taken after the checkpoint was fetched, so it has at least what that covers.
        database.setAutoCommit(false);
        database.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        database.setReadOnly(true);
        this.database = database;
        this.archive = archive;
        this.manifests = Manifest.all(database);
    }

    Tally run(Recount recount) throws SQLException, IOException {
        var leaves = new Leaves(database, 0, Long.MAX_VALUE);
        for (List<Leaves.Leaf> page = leaves.next(); !page.isEmpty(); page = leaves.next()) {
            Map<UUID, StoredRecord> records = StoredRecord.of(database, page);
            Map<String, Leaves.Leaf> cited = new LinkedHashMap<>();
            for (Leaves.Leaf leaf : page) {
                if (leaf.index() != recount.size()) {
                    throw new Unproven(
                            "entry " + recount.size() + " is missing: its row of log.run was removed or moved");
                }
                check(leaf, records.get(leaf.id())).forEach(part -> cited.putIfAbsent(part, leaf));
                recount.add(leaf.digest().bytes(), tile -> {});
            }
            checkParts(cited);
        }
        recount.finish();
        return new Tally(recount.size() - archived, archived, waiting(recount.size() - archived));
    }

    /** Gives the parts that the record cites. */
    private List<String> check(Leaves.Leaf leaf, @Nullable StoredRecord record) throws IOException {
        if (record != null) {
            Envelope<JsonNode> envelope = record.check(leaf);
            // The writer is not hashed, but each kind has one, and under another a record would be in no list.
            if (!writers.computeIfAbsent(envelope.kind(), first -> leaf.writer())
                    .equals(leaf.writer())) {
                throw new Unproven(leaf.name() + " is filed under another service than the first record of its kind");
            }
            return envelope.parts();
        }
        Manifest manifest = manifests.stream()
                .filter(each -> each.covers(leaf))
                .findFirst()
                .orElseThrow(() -> new Unproven(leaf.name() + " is missing"));
        archived++;
        if (archive == null) {
            return List.of();
        } else if (!files.containsKey(manifest)) {
            files.put(manifest, manifest.open(archive));
        }
        String line = Objects.requireNonNull(files.get(manifest)).readLine();
        if (line == null) {
            throw new Unproven(leaf.name() + " is missing, and " + manifest.file() + " lacks it too");
        }
        return StoredRecord.check(leaf, line.getBytes(StandardCharsets.ISO_8859_1))
                .parts();
    }

    private void checkParts(Map<String, Leaves.Leaf> cited) throws SQLException {
        try (var query = database.prepareStatement("""
                select citation from unnest(?::text[]) with ordinality cited(citation, n)
                where not exists (
                    select from ledger.part where digest = decode(citation, 'base64') and sha256(body) = digest offset 0)
                order by n limit 1""")) {
            query.setArray(1, database.createArrayOf("text", cited.keySet().toArray()));
            ResultSet wrong = query.executeQuery();
            if (wrong.next()) {
                throw new Unproven(
                        Objects.requireNonNull(cited.get(wrong.getString(1))).name()
                                + " cites a part, such as its facts or its policy, that was changed or removed");
            }
        }
    }

    /** The search for a record that is not in the log is slow, so the counts first show whether there is one. */
    private long waiting(long logged) throws SQLException {
        try (var sql = database.createStatement()) {
            ResultSet counts = sql.executeQuery(COUNTS);
            counts.next();
            long stored = counts.getLong(1);
            long waiting = counts.getLong(2);
            if (stored == logged + waiting) {
                return waiting;
            }
            ResultSet unlogged = sql.executeQuery(UNLOGGED);
            throw new Unproven(
                    unlogged.next()
                            ? "record " + unlogged.getString(1) + " is in the database and was never logged"
                            : "the database has %d records, where %d are logged and %d are waiting to be"
                                    .formatted(stored, logged, waiting));
        }
    }

    @Override
    public void close() throws IOException {
        for (BufferedReader file : files.values()) {
            file.close();
        }
    }
}
