package dev.counterfoil.core.proxy;

import dev.counterfoil.core.uri.Percent;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.InvalidInput;
import java.net.URL;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a request is going, exactly as the upstream will be told. One that two servers could read differently is
 * refused, so that a rule never judges one path while another is served.
 *
 * @param origin its own target is {@code /}
 * @param query without the question mark; null if there is none
 */
public record Target(WebUrl origin, String path, @Nullable String query) {
    private static final Pattern URL = Pattern.compile("(?i)(?:(http)|ws)(s?):/{1,2}([\\w.:\\[\\]-]+)((?:[/?].*)?)");
    private static final Pattern PLAIN_PATH = Pattern.compile("(?:/[\\w-]++)*+/?");
    private static final Pattern NEEDLESS_ESCAPE = Pattern.compile("(?i)%(?:2[de]|3\\d|[46][1-9a-f]|[57][0-9a]|5f)");
    private static final Pattern BAD_ESCAPE =
            Pattern.compile("(?i)%(?![0-9a-f]{2})|%(?:25)*(?:[01][0-9a-f]|7f|5c|c[01])|%25(?:25)*2e");
    private static final Pattern ESCAPED_SLASH = Pattern.compile("(?i)%(?:25)*2f");
    private static final Pattern PARAMETERS = Pattern.compile("(?i)(?:;|%3b)[^/]*");
    private static final Pattern DOT_SEGMENT = Pattern.compile("/\\.\\.?(?:%20)*(?:/|$)");
    private static final Pattern METHOD_OVERRIDE = Pattern.compile("(?i)(?:^|[&;])_method=|name=\"?_method\\b");

    /** From a whole URL. Some clients merge the two slashes after the scheme when it stands in a path. */
    public static Target parse(String url) {
        Matcher parts = URL.matcher(url);
        Optional<WebUrl> origin =
                parts.matches() ? WebUrl.parse("http" + parts.group(2) + "://" + parts.group(3)) : Optional.empty();
        if (origin.isEmpty()) {
            throw new InvalidInput(
                    "expected an http or https URL with no user name, as in /https://api.example.com/v1");
        }
        return at(origin.get(), parts.group(4).startsWith("/") ? parts.group(4) : "/" + parts.group(4));
    }

    public static Target at(WebUrl origin, String pathAndQuery) {
        for (int i = 0; i < pathAndQuery.length(); i++) {
            char c = pathAndQuery.charAt(i);
            refuseIf(c <= ' ' || c > '~' || c == '#', "a space, a # or a character that is not ASCII");
        }
        int mark = pathAndQuery.indexOf('?');
        var target = new Target(
                origin,
                mark < 0 ? pathAndQuery : pathAndQuery.substring(0, mark),
                mark < 0 ? null : pathAndQuery.substring(mark + 1));
        refuseIf(!target.path.startsWith("/"), "a path that does not start with /");
        refuseIf(target.query != null && overridesMethod(target.query), "a _method parameter");
        if (!target.isPlain()) {
            refuseIf(
                    target.path.contains("\\")
                            || BAD_ESCAPE.matcher(target.path).find(),
                    "a backslash, or an escape that is broken or hides a control character");
            refuseIf(NEEDLESS_ESCAPE.matcher(target.path).find(), "an escaped letter, digit or dot");
            refuseIf(
                    target.path.contains("//")
                            || DOT_SEGMENT.matcher(target.lenientPath()).find(),
                    "an empty, . or .. segment");
        }
        return target;
    }

    /** Whether a query or a form has the field by which some frameworks change a request's method. */
    public static boolean overridesMethod(String fields) {
        String plain = fields.indexOf('%') < 0 ? fields : Percent.decoded(fields);
        return plain.indexOf('_') >= 0 && METHOD_OVERRIDE.matcher(plain).find();
    }

    /** The path as sent and, if some servers would take it for another, that one too. Rules must allow both. */
    public List<String> readings() {
        String lenient = isPlain() ? path : lenientPath();
        return lenient.equals(path) ? List.of(path) : List.of(path, lenient);
    }

    public String pathAndQuery() {
        return query == null ? path : path + "?" + query;
    }

    private boolean isPlain() {
        return path.length() < 256 && PLAIN_PATH.matcher(path).matches();
    }

    private String lenientPath() {
        return PARAMETERS
                .matcher(ESCAPED_SLASH.matcher(path).replaceAll("/"))
                .replaceAll("")
                .replaceAll("//+", "/");
    }

    private static void refuseIf(boolean ambiguous, String what) {
        if (ambiguous) {
            throw new InvalidInput("the URL has " + what + ", which servers read in different ways");
        }
    }

    @Override
    public String toString() {
        return origin.origin() + pathAndQuery();
    }
}
