package dev.counterfoil.cli.ledger;

import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "archive",
        sortOptions = false,
        description = "Move old months of records out of the database, to files under a logged manifest. "
                + "Their leaves stay in the log.")
public final class ArchiveCommand implements Callable<Integer> {
    private static final String PARTITIONS = """
            select relname from pg_inherits join pg_class on oid = inhrelid
            where inhparent = 'ledger.gate_record'::regclass order by 1""";

    @Option(
            names = "--before",
            paramLabel = "YYYY-MM",
            required = true,
            description = "Archive the months before this one.")
    String before = "";

    @Option(names = "--to", paramLabel = "DIR", description = "Default: in the data folder.")
    @Nullable
    Path to;

    @Option(
            names = "--database",
            paramLabel = "URL",
            description = "As its owner. Default: COUNTERFOIL_DATABASE_URL, or the data folder's own.")
    String databaseUrl = "";

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws IOException, SQLException {
        YearMonth newest = Manifest.oldestKept();
        if (!before.matches("\\d{4}-(0[1-9]|1[0-2])") || YearMonth.parse(before).isAfter(newest)) {
            throw new InvalidInput("expected a month no later than " + newest).in("--before");
        }
        Path folder = PrivateFiles.folder(to != null ? to : client.folder().archive());
        List<Manifest> made = new ArrayList<>();
        try (Connection database = client.database(databaseUrl).connect()) {
            for (YearMonth month : months(database)) {
                if (month.isBefore(YearMonth.parse(before))) {
                    made.add(new Archiving(database, Manifest.WRITER, month).into(folder));
                }
            }
        }
        client.print(Json.MAPPER.valueToTree(Map.of("archived", made)), shown -> {
            made.forEach(manifest ->
                    Terminal.say(manifest.records() + " records are now in " + folder.resolve(manifest.file())));
            Terminal.say(
                    made.isEmpty()
                            ? "No month before " + before + " is left in the database."
                            : "Back these files up: they are the only copy.");
        });
        return 0;
    }

    private static List<YearMonth> months(Connection database) throws SQLException {
        List<YearMonth> months = new ArrayList<>();
        try (var sql = database.createStatement()) {
            for (ResultSet rows = sql.executeQuery(PARTITIONS); rows.next(); ) {
                months.add(YearMonth.parse(rows.getString(1).replaceFirst(".*_(\\d{4})_(\\d{2})$", "$1-$2")));
            }
        }
        return months;
    }
}
