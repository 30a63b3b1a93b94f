package dev.counterfoil.proxy.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.proxy.Masks;
import dev.counterfoil.core.value.InvalidInput;
import io.vertx.core.MultiMap;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which headers cross the proxy, in each direction. */
public final class Headers {
    public static final Set<String> HOP_BY_HOP = Set.of(
            "connection",
            "keep-alive",
            "proxy-authenticate",
            "proxy-authorization",
            "proxy-connection",
            "te",
            "trailer",
            "transfer-encoding",
            "upgrade",
            "expect",
            "http2-settings");

    public static final String CALL = "Counterfoil-Call";
    public static final String DECISION = "counterfoil-decision";

    /** Where SDKs put a key. An agent may bring no credential of its own there. */
    private static final List<String> KEY_PLACES =
            List.of("proxy-authorization", "authorization", "x-api-key", "api-key", "x-goog-api-key");

    /** Each makes some server act on another method, path or host than the one that was judged. */
    private static final Set<String> OVERRIDES = Set.of(
            "x-http-method-override",
            "x-http-method",
            "x-method-override",
            "x-original-url",
            "x-rewrite-url",
            "x-forwarded-host");

    private static final Set<String> SINGLE =
            Set.of("host", "content-type", "content-encoding", "authorization", "mcp-method", "mcp-name");
    private static final Set<String> KEPT_FROM_AGENTS =
            Set.of("set-cookie", "set-cookie2", "alt-svc", "counterfoil-call", "counterfoil-payment");
    private static final String KEY_PREFIX = "cf_agent_";
    private static final Pattern KEY = Pattern.compile(KEY_PREFIX + "[0-9a-f]+");

    private Headers() {}

    /** The agent's key, from the usual places and then from any header. */
    public static @Nullable String agentKey(MultiMap headers) {
        for (String place : KEY_PLACES) {
            String key = keyIn(headers.get(place));
            if (key != null) {
                return key;
            }
        }
        return headers.entries().stream()
                .map(header -> keyIn(header.getValue()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    public static boolean holdsKey(String text) {
        return text.contains(KEY_PREFIX);
    }

    /** With a Basic login decoded. */
    public static String plain(String value) {
        try {
            return value.regionMatches(true, 0, "Basic ", 0, 6)
                    ? new String(Base64.getDecoder().decode(value.substring(6).strip()), UTF_8)
                    : value;
        } catch (IllegalArgumentException notBase64) {
            return value;
        }
    }

    /** What the upstream is sent. Throws {@link InvalidInput} for headers that could be read in two ways. */
    public static MultiMap forUpstream(MultiMap given, Map<String, String> added) {
        Set<String> local = namedByConnection(given);
        MultiMap sent = MultiMap.caseInsensitiveMultiMap();
        for (Map.Entry<String, String> header : given) {
            // CGI servers read an underscore as a hyphen.
            String name = header.getKey().toLowerCase(Locale.ROOT).replace('_', '-');
            if (OVERRIDES.contains(name)
                    || (SINGLE.contains(name) && given.getAll(name).size() != 1)) {
                throw new InvalidInput(
                        "the header " + name + " is repeated, or could make the upstream act on another request");
            } else if (name.equals("transfer-encoding")
                    && !given.getAll(name).stream()
                            .map(value -> value.toLowerCase(Locale.ROOT))
                            .toList()
                            .equals(List.of("chunked"))) {
                throw new InvalidInput("Transfer-Encoding: only chunked is taken");
            }
            boolean ours = HOP_BY_HOP.contains(name)
                    || local.contains(name)
                    || KEY_PLACES.contains(name)
                    || name.equals(DECISION);
            if (!ours && !added.containsKey(name) && !holdsKey(header.getValue())) {
                sent.add(header.getKey(), header.getValue());
            }
        }
        added.forEach(sent::set);
        // What is compressed could not be searched for the credential.
        return sent.remove("host").remove("content-length").set("accept-encoding", "identity");
    }

    public static void forAgent(MultiMap received, Masks masks, MultiMap sent) {
        Set<String> local = namedByConnection(received);
        for (Map.Entry<String, String> header : received) {
            String name = header.getKey().toLowerCase(Locale.ROOT);
            if (!HOP_BY_HOP.contains(name) && !local.contains(name) && !KEPT_FROM_AGENTS.contains(name)) {
                sent.add(
                        masks.whole(header.getKey()),
                        name.equals("content-length") ? header.getValue() : masks.whole(header.getValue()));
            }
        }
    }

    private static Set<String> namedByConnection(MultiMap headers) {
        String named = headers.get("connection");
        return named == null || named.equalsIgnoreCase("keep-alive")
                ? Set.of()
                : Stream.of(named.split(","))
                        .map(name -> name.strip().toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet());
    }

    static @Nullable String keyIn(@Nullable String value) {
        Matcher key = KEY.matcher(value == null ? "" : plain(value));
        return key.find() ? key.group() : null;
    }
}
