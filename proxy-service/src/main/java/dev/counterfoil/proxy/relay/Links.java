package dev.counterfoil.proxy.relay;

import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.uri.WebUrl;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** In the prefix form, an agent that followed an upstream's own URL would take its key there directly. */
final class Links {
    private static final Pattern IN_BRACKETS = Pattern.compile("<([^>]*)>");

    private Links() {}

    /** The new URLs are whole, as clients expect of a {@code Link}. */
    static void keepWithinProxy(MultiMap headers, Target from, HttpServerRequest request) {
        String location = headers.get("location");
        if (location != null) {
            headers.set("location", through(location, from, request));
        }
        if (headers.contains("link")) {
            headers.set(
                    "link",
                    headers.getAll("link").stream()
                            .map(links -> IN_BRACKETS
                                    .matcher(links)
                                    .replaceAll(link -> Matcher.quoteReplacement(
                                            "<" + through(link.group(1), from, request) + ">")))
                            .toList());
        }
    }

    private static String through(String reference, Target from, HttpServerRequest request) {
        String scheme = "https".equals(request.getHeader("x-forwarded-proto")) ? "https://" : "http://";
        String proxy = request.getHeader("host") == null ? "" : scheme + request.getHeader("host");
        WebUrl origin = from.origin();
        return new WebUrl(origin.tls(), origin.host(), origin.port(), from.pathAndQuery())
                .resolve(reference)
                .map(next -> proxy + "/" + next)
                .orElse(reference);
    }
}
