package dev.counterfoil.status.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.annotations.RegisterResources;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The service's SQL, which is kept in files and sent as {@code psql} sends it: as it stands, with no parameters. */
@RegisterResources(globs = "status/**")
public final class Statements {
    private Statements() {}

    /** The text of a file under {@code status/}. */
    public static String file(String name) {
        try (InputStream text = Objects.requireNonNull(Statements.class.getResourceAsStream("/status/" + name), name)) {
            return new String(text.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> Uni<List<T>> run(SqlClient client, String sql, Function<Row, T> reader) {
        return client.query(sql).execute().map(rows -> rows.stream().map(reader).toList());
    }
}
