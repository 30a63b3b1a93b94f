package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Ledger;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How fast the ledger takes in a backlog of records, and how long a receipt then takes. */
final class LedgerBench {
    private static final int LOADED_AT_ONCE = 100_000;
    private static final int BATCH = 25;
    private static final int RECEIPTS = 3000;

    private LedgerBench() {}

    static String run(int records) throws IOException, SQLException {
        Path folder = Files.createTempDirectory("counterfoil-ledger");
        try (var ledger = new Ledger(Rig.durablePostgres(), folder)) {
            System.err.println("Writing " + records + " records");
            try (var connection = ledger.postgres().connect()) {
                for (int left = records; left > 0; left -= LOADED_AT_ONCE) {
                    Ledger.record(connection, Math.min(left, LOADED_AT_ONCE), BATCH, Duration.ofMillis(left / BATCH));
                }
            }
            ledger.postgres().sql("checkpoint");
            Instant started = Instant.now();
            try (Service service = ledger.start(Map.of())) {
                Ledger.await(service, records);
                double seconds = Duration.between(started, Instant.now()).toMillis() / 1000.0;
                return String.format(
                                Locale.ROOT,
                                "%,d records were numbered, signed and published %.1f s after the process was started: %,.0f a second.%n",
                                records,
                                seconds,
                                records / seconds)
                        + receipts(ledger, service, records);
            }
        } finally {
            PrivateFiles.deleteTree(folder);
        }
    }

    /** Of records from all over the log, each asked for once and verified. The first third warm the server up. */
    private static String receipts(Ledger ledger, Service service, int records) {
        Client client = Client.anonymous(service.url());
        List<NoteKey> keys = NoteKey.parseAll(client.get("/log/keys").body());
        List<String> ids = ledger.postgres()
                .sql(
                        "select encode(substr(ids, 1 + 16 * (id % ?)::int, 16), 'hex')::uuid from ledger.inbox order by md5(id::text) limit ?",
                        BATCH, RECEIPTS);
        List<Long> micros = new ArrayList<>();
        for (String id : ids) {
            long started = System.nanoTime();
            String receipt = client.get("/api/log/receipt/" + id).body();
            micros.add((System.nanoTime() - started) / 1000);
            if (Receipt.parse(receipt).verify(keys).size() != records) {
                throw new IllegalStateException("a receipt is not under the whole tree");
            }
        }
        List<Long> sorted = micros.stream().skip(ids.size() / 3).sorted().toList();
        return String.format(
                Locale.ROOT,
                "A receipt took %.1f ms at the median, %.1f ms at p99 and %.1f ms at most.%n",
                sorted.get(sorted.size() / 2) / 1000.0,
                sorted.get(sorted.size() * 99 / 100) / 1000.0,
                sorted.get(sorted.size() - 1) / 1000.0);
    }
}
