package dev.counterfoil.cli.ledger;

import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;

/** Moves one month's partition to a file. */
record Archiving(Connection database, String writer, YearMonth month) {
    Manifest into(Path folder) throws SQLException, IOException {
        String name = "%s_record_%04d_%02d".formatted(writer, month.getYear(), month.getMonthValue());
        Path file = folder.resolve(name + ".jsonl.gz");
        Path draft = folder.resolve("." + name + ".draft");
        database.setAutoCommit(false);
        try (var sql = database.createStatement()) {
            sql.execute("lock table ledger." + name + " in share mode");
            ResultSet count = sql.executeQuery("select count(*) from ledger." + name);
            count.next();
            var unsealed = new Manifest(
                    writer,
                    Manifest.start(month),
                    Manifest.start(month.plusMonths(1)),
                    count.getLong(1),
                    file.getFileName().toString(),
                    "");
            write(unsealed, draft);
            var manifest = new Manifest(
                    writer,
                    unsealed.from(),
                    unsealed.until(),
                    unsealed.records(),
                    unsealed.file(),
                    Manifest.sha256Of(draft));
            // An earlier try that failed below left the same bytes. Any other file there may be another log's only
            // copy.
            if (Files.exists(file) && !Manifest.sha256Of(file).equals(manifest.sha256())) {
                throw new Failure(file + " exists and holds other records; choose another folder with --to");
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            try (var entries = FileChannel.open(folder)) {
                entries.force(true);
            }

            // The file is durable, and the records are still in the database. They leave it with their manifest or not
            // at all.
            record(manifest);
            sql.execute("set local lock_timeout = '1s'; set local synchronous_commit = on; drop table ledger." + name);
            database.commit();
            return manifest;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Each record is checked against its leaf on the way, so that an archive never launders a change. */
    private void write(Manifest manifest, Path draft) throws SQLException, IOException {
        long written = 0;
        var leaves = new Leaves(
                database, manifest.from().toEpochMilli(), manifest.until().toEpochMilli());
        try (var file = new FileOutputStream(draft.toFile());
                var out = new GZIPOutputStream(file, 1 << 16)) {
            for (List<Leaves.Leaf> page = leaves.next(); !page.isEmpty(); page = leaves.next()) {
                List<Leaves.Leaf> own = page.stream().filter(manifest::covers).toList();
                Map<UUID, StoredRecord> records = StoredRecord.of(database, own);
                for (Leaves.Leaf leaf : own) {
                    StoredRecord record = Optional.ofNullable(records.get(leaf.id()))
                            .orElseThrow(() -> new Unproven(
                                    leaf.name() + " is missing, so nothing of " + month + " was archived"));
                    record.check(leaf);
                    out.write(record.body());
                    out.write('\n');
                    written++;
                }
            }
            out.finish();
            file.getFD().sync();
        }
        if (written != manifest.records()) {
            throw new Failure("%d of the %d records of %s are in the log, so none was archived. Is the ledger running?"
                    .formatted(written, manifest.records(), month));
        }
    }

    private void record(Manifest manifest) throws SQLException {
        UUID id = new RecordIds().next(Instant.now());
        try (var insert = database.prepareStatement("""
                with record as (
                    insert into ledger.ledger_record (id, writer, kind, version, subject, body) values (?, 'ledger', ?, 1, 'log', ?)
                    returning *)
                insert into ledger.inbox (writer, ids, digests) select writer, uuid_send(id), sha256(body) from record""")) {
            insert.setObject(1, id);
            insert.setString(2, Manifest.KIND);
            insert.setBytes(
                    3, Json.write(new Envelope<>(id, Manifest.KIND, 1, null, "log", null, List.of(), manifest)));
            insert.executeUpdate();
        }
    }
}
