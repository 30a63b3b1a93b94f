package dev.counterfoil.cli.ledger;

import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;

/**
 * The logged account of one archived partition. The file has the bodies of its records, one a line, in the log's order.
 *
 * @param from its records were made at or after this time, and before {@code until}
 * @param sha256 of the file
 */
record Manifest(String writer, Instant from, Instant until, long records, String file, String sha256) {
    static final String KIND = "log.archive";

    /** Only the Gate's records, the bulk of all, are archived. The other services read theirs back. */
    static final String WRITER = "gate";

    Manifest {
        Json.required(from, "from");
        Json.required(until, "until");
    }

    static List<Manifest> all(Connection database) throws SQLException {
        List<Manifest> manifests = new ArrayList<>();
        try (var query = database.prepareStatement(
                "select id, body from ledger.ledger_record where subject = 'log' and kind = ? order by id")) {
            query.setString(1, KIND);
            for (ResultSet rows = query.executeQuery(); rows.next(); ) {
                manifests.add(read(rows.getString("id"), rows.getBytes("body")));
            }
        }
        return manifests;
    }

    /** Last month's partition is kept ready for records, whatever anyone's clock says. */
    static YearMonth oldestKept() {
        return YearMonth.now(ZoneOffset.UTC).minusMonths(1);
    }

    static Instant start(YearMonth month) {
        return month.atDay(1).atStartOfDay(ZoneOffset.UTC).toInstant();
    }

    /** A manifest excuses records from being in the database, so one for anything but a whole old month is refused. */
    private static Manifest read(String id, byte[] body) {
        var unsound = new Unproven("record " + id + " was changed, or is not a manifest that `archive` makes");
        Manifest manifest;
        try {
            manifest = Envelope.read(body, Manifest.class).content();
        } catch (IllegalStateException garbled) {
            throw unsound;
        }
        YearMonth month = YearMonth.from(manifest.from.atZone(ZoneOffset.UTC));
        if (!WRITER.equals(manifest.writer)
                || !manifest.from.equals(start(month))
                || !manifest.until.equals(start(month.plusMonths(1)))
                || !month.isBefore(oldestKept())) {
            throw unsound;
        }
        return manifest;
    }

    boolean covers(Leaves.Leaf leaf) {
        Instant made = RecordIds.time(leaf.id());
        return writer.equals(leaf.writer()) && !made.isBefore(from) && made.isBefore(until);
    }

    static String sha256Of(Path file) throws IOException {
        try (var in = new DigestInputStream(Files.newInputStream(file), Hashes.newSha256())) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        }
    }

    /** Reads the file line by line. Latin-1 gives back the very bytes that were hashed. */
    BufferedReader open(Path folder) throws IOException {
        Path path = folder.resolve(Objects.requireNonNull(Path.of(file).getFileName()));
        if (!Files.exists(path)) {
            throw new Unproven(
                    "the %d records of %s were archived, and %s is not there. Name its folder with --archive, or take the manifest's word with --skip-archived"
                            .formatted(records, file, path));
        } else if (!sha256Of(path).equals(sha256)) {
            throw new Unproven(path + " is not the file that its manifest describes");
        }
        return new BufferedReader(
                new InputStreamReader(new GZIPInputStream(Files.newInputStream(path)), StandardCharsets.ISO_8859_1));
    }
}
