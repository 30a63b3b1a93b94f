package dev.counterfoil.portal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request to an API.
 *
 * @param body sent as it is if it is bytes, and as JSON otherwise
 */
public record Call(String method, String path, @Nullable Object body) {
    /** The segments are escaped, and take the places of {@code %s}. */
    public static Call get(String path, String... segments) {
        return of("GET", path, segments);
    }

    public static Call of(String method, String path, String... segments) {
        return new Call(
                method, path.formatted(Stream.of(segments).map(Call::escape).toArray()), null);
    }

    /** Adds a query parameter, unless its value is absent or blank. */
    public Call with(String name, @Nullable String value) {
        return value == null || value.isBlank()
                ? this
                : new Call(method, path + (path.contains("?") ? "&" : "?") + name + "=" + escape(value.strip()), body);
    }

    public Call sending(Object content) {
        return new Call(method, path, content);
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
