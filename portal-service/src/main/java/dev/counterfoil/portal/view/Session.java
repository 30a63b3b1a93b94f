package dev.counterfoil.portal.view;

import dev.counterfoil.portal.api.Backend;
import java.time.Duration;
import io.vertx.core.http.HttpServerRequest;
import java.util.regex.Pattern;
import dev.counterfoil.core.access.Secret;

import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
/** A signed-in browser keeps the operator's token in a cookie that no script or other site can use. The portal keeps nothing. */
public final class Session {
    private static final String COOKIE = "counterfoil";
    private static final Duration LIFE = Duration.ofHours(12);
    private static final Pattern TOKEN = Pattern.compile("\\w{1,200}");
    private static final Pattern LOOPBACK = Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    private Session() {}

    public static Backend.Visitor visitor(HttpServerRequest request) {
        Cookie cookie = request.getCookie(COOKIE);
        return holding(cookie == null ? "" : cookie.getValue(), request);
    }

    /** Nobody, if that is no token. */
    public static Backend.Visitor holding(String token, HttpServerRequest request) {
        return new Backend.Visitor(TOKEN.matcher(token).matches() ? new Secret("Bearer " + token) : null, request.remoteAddress().hostAddress());
    }

    /** Beyond loopback a browser keeps it only over HTTPS. An empty token signs out. */
    public static String cookie(String token, HttpServerRequest request) {
        return Cookie.cookie(COOKIE, token)
                .setPath("/")
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.STRICT)
                .setSecure(!LOOPBACK.matcher(host(request)).matches())
                .setMaxAge(token.isEmpty() ? 0 : LIFE.toSeconds())
                .encode();
    }

    /** SameSite takes another port or subdomain for the same site, so the browser must also say that a form was ours. */
    public static boolean isOwnForm(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        if (site != null) {
            return site.equals("same-origin");
        }
        return origin == null ? request.getCookie(COOKIE) == null : origin.endsWith("://" + host(request));
    }

    private static String host(HttpServerRequest request) {
        return String.valueOf(request.authority());
    }
}
