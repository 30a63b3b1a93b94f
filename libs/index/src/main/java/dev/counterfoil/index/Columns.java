package dev.counterfoil.index;

import dev.counterfoil.core.value.Address;
import io.vertx.mutiny.sqlclient.Row;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Readers for the column types that are particular to the index. */
public final class Columns {
    private Columns() {}

    /** A uint256, stored as numeric. */
    public static BigInteger whole(Row row, String column) {
        return row.getDelegate().getBigDecimal(column).toBigIntegerExact();
    }

    public static List<Address> addresses(Row row, String column) {
        return Arrays.stream(row.getDelegate().getArrayOfBuffers(column))
                .map(wallet -> Address.of(wallet.getBytes()))
                .toList();
    }

    public static <E extends Enum<E>> E constant(Row row, String column, Class<E> type) {
        return Enum.valueOf(type, row.getString(column).toUpperCase(Locale.ROOT));
    }
}
