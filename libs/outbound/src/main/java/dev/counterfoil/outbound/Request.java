package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.WebUrl;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A request to a stranger. Its headers follow redirects to any host, so it must carry no secret.
 *
 * @param timeout in place of the configured one
 * @param enough given the body so far, starting with none of it, whether to stop reading. It runs on an event loop
 */
@SuppressWarnings("ArrayRecordComponent") // A body is sent, never compared.
public record Request(
        String method,
        WebUrl url,
        Map<String, String> headers,
        byte[] body,
        Optional<Duration> timeout,
        Optional<Predicate<byte[]>> enough) {

    public static Request get(WebUrl url) {
        return of("GET", url, new byte[0]);
    }

    public static Request post(WebUrl url, String contentType, byte[] body) {
        return of("POST", url, body).header("content-type", contentType);
    }

    public static Request of(String method, WebUrl url, byte[] body) {
        return new Request(method, url, Map.of(), body, Optional.empty(), Optional.empty());
    }

    public Request header(String name, String value) {
        var more = new HashMap<>(headers);
        more.put(name.toLowerCase(Locale.ROOT), value);
        return new Request(method, url, Map.copyOf(more), body, timeout, enough);
    }

    public Request within(Duration deadline) {
        return new Request(method, url, headers, body, Optional.of(deadline), enough);
    }

    /** For a stream that stays open, such as server-sent events; {@code body -> true} reads only the headers. */
    public Request until(Predicate<byte[]> test) {
        return new Request(method, url, headers, body, timeout, Optional.of(test));
    }

    /** Only 307 and 308 repeat a method and its body (RFC 9110, section 15.4). */
    Request redirected(int status, WebUrl next) {
        if (status == 307 || status == 308 || method.equals("HEAD")) {
            return new Request(method, next, headers, body, timeout, enough);
        }
        var kept = new HashMap<>(headers);
        kept.remove("content-type");
        return new Request("GET", next, Map.copyOf(kept), new byte[0], timeout, enough);
    }
}
