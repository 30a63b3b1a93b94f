package dev.counterfoil.portal.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.access.Secret;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.portal.PortalConfig;
import dev.counterfoil.portal.api.Backend;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A signed-in browser keeps the operator's token in a cookie, and the portal keeps nothing. Browsers send a cookie to
 * every port of its host, so the token is sealed, with the time after which it no longer opens.
 */
@Singleton
public class Sessions {
    private static final String COOKIE = "counterfoil";
    private static final Duration LIFE = Duration.ofHours(12);
    private static final Pattern TOKEN = Pattern.compile("\\w{1,200}");
    private static final Pattern LOOPBACK = Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");
    private static final int NONCE_BYTES = 12;
    private static final int SHORTEST_KEY = 32;

    private final SecureRandom random = new SecureRandom();
    private final SecretKeySpec key;

    Sessions(PortalConfig config) {
        String secret = config.sessionKey().orElseGet(() -> UUID.randomUUID() + " " + UUID.randomUUID());
        if (secret.length() < SHORTEST_KEY) {
            throw new InvalidInput("expected " + SHORTEST_KEY + " random characters or more")
                    .in("COUNTERFOIL_PORTAL_SESSION_KEY");
        }
        this.key = new SecretKeySpec(Hashes.sha256(secret.getBytes(UTF_8)), "AES");
    }

    public Backend.Visitor visitor(HttpServerRequest request) {
        Cookie cookie = request.getCookie(COOKIE);
        return holding(cookie == null ? "" : open(cookie.getValue()), request);
    }

    /** Nobody, if that is no token. */
    public static Backend.Visitor holding(String token, HttpServerRequest request) {
        return new Backend.Visitor(
                TOKEN.matcher(token).matches() ? new Secret("Bearer " + token) : null,
                request.remoteAddress().hostAddress());
    }

    /** Beyond loopback a browser keeps it only over HTTPS. An empty token signs out. */
    public String cookie(String token, HttpServerRequest request) {
        return Cookie.cookie(COOKIE, token.isEmpty() ? "" : seal(Instant.now().plus(LIFE) + " " + token))
                .setPath("/")
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.STRICT)
                .setSecure(!LOOPBACK.matcher(host(request)).matches())
                .setMaxAge(token.isEmpty() ? 0 : LIFE.toSeconds())
                .encode();
    }

    /** SameSite takes another port or subdomain for the same site, so the browser must also say that a form was ours. */
    static boolean isOwnForm(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        if (site != null) {
            return site.equals("same-origin");
        }
        return origin == null ? request.getCookie(COOKIE) == null : origin.endsWith("://" + host(request));
    }

    private String seal(String text) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            return HexFormat.of().formatHex(nonce)
                    + HexFormat.of()
                            .formatHex(cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has AES-GCM", e);
        }
    }

    /** Empty if it is not ours, or has run out. */
    private String open(String sealed) {
        if (!sealed.matches("(\\p{XDigit}{2}){32,400}")) {
            return "";
        }
        byte[] bytes = HexFormat.of().parseHex(sealed);
        try {
            String[] parts = new String(
                            cipher(Cipher.DECRYPT_MODE, bytes).doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
                            UTF_8)
                    .split(" ", 2);
            return Instant.parse(parts[0]).isAfter(Instant.now()) ? parts[1] : "";
        } catch (GeneralSecurityException foreign) {
            return "";
        }
    }

    private Cipher cipher(int mode, byte[] startingWithNonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(128, startingWithNonce, 0, NONCE_BYTES));
        return cipher;
    }

    private static String host(HttpServerRequest request) {
        return String.valueOf(request.authority());
    }
}
