package dev.counterfoil.platform.http;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.time.DateTimeException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads query and path parameters so that a bad one is a 400 that names it. */
public final class Params {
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
}
