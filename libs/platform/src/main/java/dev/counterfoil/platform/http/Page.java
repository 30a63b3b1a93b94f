package dev.counterfoil.platform.http;

import dev.counterfoil.core.value.InvalidInput;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param nextCursor pass it as {@code cursor} for the next page; null on the last
 */
public record Page<T>(List<T> items, @Nullable String nextCursor) {
    private static final int USUAL = 100;
    private static final int LARGEST = 1000;

    /** Reads the {@code limit} parameter. */
    public static int limit(@Nullable String text) {
        Integer limit = Params.optional("limit", text, Integer::valueOf);
        if (limit != null && (limit < 1 || limit > LARGEST)) {
            throw new InvalidInput("a page holds from 1 to " + LARGEST + " items").in("limit");
        }
        return limit == null ? USUAL : limit;
    }

    /** A page from a query that asked for {@code limit + 1} rows, the extra one showing that more follow. */
    public static <T> Page<T> of(List<T> rows, int limit, Function<T, Object> cursor) {
        return rows.size() <= limit
                ? new Page<>(rows, null)
                : new Page<>(
                        rows.subList(0, limit),
                        cursor.apply(rows.get(limit - 1)).toString());
    }

    public <R> Page<R> map(Function<T, R> view) {
        return new Page<>(items.stream().map(view).toList(), nextCursor);
    }
}
