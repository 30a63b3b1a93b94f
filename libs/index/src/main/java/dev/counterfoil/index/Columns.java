package dev.counterfoil.index;

import io.vertx.mutiny.sqlclient.Row;
import java.math.BigInteger;
import java.util.Locale;

/** Readers for the column types that are particular to the index. */
public final class Columns {
    private Columns() {}

    /** A uint256, stored as numeric. */
    public static BigInteger whole(Row row, String column) {
        return row.getDelegate().getBigDecimal(column).toBigIntegerExact();
    }

    public static <E extends Enum<E>> E constant(Row row, String column, Class<E> type) {
        return Enum.valueOf(type, row.getString(column).toUpperCase(Locale.ROOT));
    }
}
