package dev.counterfoil.platform.http;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import io.vertx.ext.web.RoutingContext;
import java.time.DateTimeException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads query and path parameters so that a bad one is a 400 that names it. */
public final class Params {
    private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
    private static final int LONGEST_KEY = 255;

    private Params() {}

    public static <T> T required(String name, @Nullable String text, Function<String, T> parser) {
        return Json.required(optional(name, text, parser), name);
    }

    /** False if it is absent. */
    public static boolean flag(String name, @Nullable String text) {
        if (text != null && !text.equals("true") && !text.equals("false")) {
            throw new InvalidInput("expected true or false").in(name);
        }
        return Boolean.parseBoolean(text);
    }

    public static <T> @Nullable T optional(String name, @Nullable String text, Function<String, T> parser) {
        try {
            return text == null || text.isEmpty() ? null : parser.apply(text);
        } catch (InvalidInput invalid) {
            throw invalid.in(name);
        } catch (IllegalArgumentException | DateTimeException malformed) {
            throw new InvalidInput("this value is not in the form that /q/openapi gives").in(name);
        }
    }

    /** Null if the request has none. */
    public static @Nullable String idempotencyKey(RoutingContext http) {
        String key = http.request().getHeader(IDEMPOTENCY_KEY);
        if (key != null && (key.isBlank() || key.length() > LONGEST_KEY)) {
            throw new InvalidInput("expected 1 to " + LONGEST_KEY + " characters").in(IDEMPOTENCY_KEY);
        }
        return key;
    }
}
