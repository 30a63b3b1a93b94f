package dev.counterfoil.core.decision;

import dev.counterfoil.core.value.InvalidInput;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The bounds on what a decision may say. */
final class Texts {
    private static final int LONGEST = 2000;
    private static final int MOST_ITEMS = 200;

    private Texts() {}

    static String required(@Nullable String text, String field) {
        if (text == null || text.isBlank() || text.length() > LONGEST) {
            throw new InvalidInput("expected text of 1 to " + LONGEST + " characters").in(field);
        }
        return text;
    }

    static @Nullable String optional(@Nullable String text, String field) {
        return text == null ? null : required(text, field);
    }

    static <T> List<T> list(@Nullable List<T> items, String field) {
        if (items != null && items.size() > MOST_ITEMS) {
            throw new InvalidInput("at most " + MOST_ITEMS + " are taken").in(field);
        }
        return items == null ? List.of() : List.copyOf(items);
    }

    static List<String> texts(@Nullable List<String> items, String field) {
        return list(items, field).stream().map(item -> required(item, field)).toList();
    }

    /** Sorted, so that it is written the same way wherever it is read. */
    static Map<String, String> named(@Nullable Map<String, String> texts, String field) {
        Map<String, String> sorted = new TreeMap<>(texts == null ? Map.of() : texts);
        texts(List.copyOf(sorted.keySet()), field);
        texts(List.copyOf(sorted.values()), field);
        return Collections.unmodifiableMap(sorted);
    }

    /** Empty unless it is a plain decimal of a sensible length. */
    static Optional<BigDecimal> decimal(String text) {
        return text.matches("-?\\d{1,78}(\\.\\d{1,78})?") ? Optional.of(new BigDecimal(text)) : Optional.empty();
    }
}
