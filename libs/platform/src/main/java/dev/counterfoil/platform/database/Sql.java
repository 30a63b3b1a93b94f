package dev.counterfoil.platform.database;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.RowSet;
import io.vertx.mutiny.sqlclient.SqlClient;
import io.vertx.mutiny.sqlclient.Tuple;
import io.vertx.sqlclient.data.Numeric;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A statement and its bound parameters. Addresses and words are stored as {@code bytea}, dollars as {@code bigint}
 * micros and enums as lower-case text; a collection is bound as an array.
 */
public final class Sql {
    private static final Pattern PARAMETER = Pattern.compile("\\$(\\d+)");

    /** Statements are constants, so only a few combinations ever occur. */
    private static final Map<List<String>, String> TOGETHER = new ConcurrentHashMap<>();

    private final String text;
    private final Tuple parameters = Tuple.newInstance(new Parameters());

    private Sql(String text) {
        this.text = text;
    }

    public static Sql of(String text) {
        return new Sql(text);
    }

    /** Commits the work, or rolls back if it fails. Vert.x alone would leave the transaction open if the work threw. */
    public static <T> Uni<T> transaction(Pool pool, Function<SqlClient, Uni<T>> work) {
        return pool.withTransaction(connection -> Uni.createFrom().deferred(() -> work.apply(connection)));
    }

    /** Binds the next parameters. */
    public Sql with(@Nullable Object... values) {
        for (Object value : values) {
            parameters.getDelegate().addValue(stored(value));
        }
        return this;
    }

    /** Binds the next parameter to one column of {@code rows}, for {@code unnest}. */
    public <T> Sql column(Collection<T> rows, Column<T> column) {
        Object[] values = new Object[rows.size()];
        int next = 0;
        for (T row : rows) {
            values[next++] = stored(column.of(row));
        }
        parameters.getDelegate().addValue(values);
        return this;
    }

    /** Picks a value, which may be null, from a row to be written. */
    public interface Column<T> {
        @Nullable
        Object of(T row);
    }

    /** One statement that makes all these writes, as common table expressions. None may have a WITH of its own. */
    public static Sql together(List<Sql> writes) {
        var joined = new Sql(TOGETHER.computeIfAbsent(
                writes.stream().map(write -> write.text).toList(), texts -> join(writes)));
        for (Sql write : writes) {
            for (int i = 0; i < write.parameters.size(); i++) {
                joined.parameters
                        .getDelegate()
                        .addValue(write.parameters.getDelegate().getValue(i));
            }
        }
        return joined;
    }

    private static String join(List<Sql> writes) {
        var text = new StringJoiner(", ", "with ", " select");
        int bound = 0;
        for (int i = 0; i < writes.size(); i++) {
            int before = bound;
            String renumbered = PARAMETER
                    .matcher(writes.get(i).text)
                    .replaceAll(parameter -> "\\$" + (before + Integer.parseInt(parameter.group(1))));
            text.add("write" + i + " as (" + renumbered + ")");
            bound += writes.get(i).parameters.size();
        }
        return text.toString();
    }

    /** Runs it, giving the number of rows it changed. */
    public Uni<Integer> run(SqlClient client) {
        return rows(client).map(RowSet::rowCount);
    }

    public <T> Uni<List<T>> list(SqlClient client, Function<Row, T> reader) {
        return rows(client).map(rows -> {
            List<T> read = new ArrayList<>(rows.size());
            rows.forEach(row -> read.add(reader.apply(row)));
            return read;
        });
    }

    /**
     * For a read that looks up many rows in tables that a backfill is filling. The pool's connections keep their plans,
     * and one made while a table was small scans it whole for each row. This costs three more round trips.
     */
    public <T> Uni<List<T>> listPlannedAfresh(Pool pool, Function<Row, T> reader) {
        return transaction(
                pool, client -> client.query("set local plan_cache_mode = force_custom_plan; set local jit = off")
                        .execute()
                        .chain(() -> list(client, reader)));
    }

    public <T> Uni<Optional<T>> first(SqlClient client, Function<Row, T> reader) {
        return list(client, reader).map(rows -> rows.stream().findFirst());
    }

    /** For a statement that always gives a row. */
    public <T> Uni<T> one(SqlClient client, Function<Row, T> reader) {
        return first(client, reader).map(Optional::orElseThrow);
    }

    private Uni<RowSet<Row>> rows(SqlClient client) {
        return client.preparedQuery(text).execute(parameters);
    }

    private static @Nullable Object stored(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Buffer.buffer(bytes);
        } else if (value instanceof Address address) {
            return Buffer.buffer(address.bytes());
        } else if (value instanceof Bytes32 word) {
            return Buffer.buffer(word.bytes());
        } else if (value instanceof Usd usd) {
            return usd.micros();
        } else if (value instanceof Instant time) {
            return time.atOffset(ZoneOffset.UTC);
        } else if (value instanceof BigInteger number) {
            return Numeric.create(number);
        } else if (value instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT);
        } else if (value instanceof Collection<?> values) {
            return values.stream().map(Sql::stored).toArray();
        }
        return value;
    }

    public static byte[] bytes(Row row, String column) {
        return row.getDelegate().getBuffer(column).getBytes();
    }

    public static Address address(Row row, String column) {
        return Address.of(bytes(row, column));
    }

    public static Bytes32 word(Row row, String column) {
        return Bytes32.of(bytes(row, column));
    }

    public static Usd usd(Row row, String column) {
        return new Usd(row.getLong(column));
    }

    public static Instant time(Row row, String column) {
        return row.getOffsetDateTime(column).toInstant();
    }

    /** Reads a column that may be null, with one of the readers above. */
    public static <T> @Nullable T nullable(Row row, String column, BiFunction<Row, String, T> reader) {
        return row.getValue(column) == null ? null : reader.apply(row, column);
    }
}
