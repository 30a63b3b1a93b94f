package dev.counterfoil.core.uri;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.IDN;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An http or https URL, read once so that what is judged is what is contacted. Credentials and fragment are dropped.
 *
 * @param host a lower-case ASCII name, or an IP address in its plain spelling (IPv6 in brackets)
 * @param target the path and query, percent-encoded
 */
public record WebUrl(boolean tls, String host, int port, String target) {
    public static final int LONGEST = 8192;
    private static final Pattern FORM = Pattern.compile(
            "(?is)(https?)://(?:[^/\\\\?#]*@)?(\\[[0-9a-f:.]+]|[^/\\\\?#:@]+)(?::(\\d{0,5}))?([/?][^#]*)?(?:#.*)?");
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,63}(\\.[a-z0-9_-]{1,63})*");

    public static Optional<WebUrl> parse(String text) {
        Matcher url = FORM.matcher(text.strip());
        if (text.length() > LONGEST || !url.matches()) {
            return Optional.empty();
        }
        boolean tls = url.group(1).length() == "https".length();
        int port = url.group(3) == null || url.group(3).isEmpty() ? usualPort(tls) : Integer.parseInt(url.group(3));
        String written = url.group(4) == null ? "" : url.group(4);
        String target = Percent.target(written.startsWith("/") ? written : "/" + written);
        return host(url.group(2))
                .filter(host -> port > 0 && port <= 0xffff)
                .map(host -> new WebUrl(tls, host, port, target))
                // Escapes can make it nine times as long, and whatever is stored must parse again.
                .filter(parsed -> parsed.toString().length() <= LONGEST);
    }

    /** Where a reference such as a {@code Location} header leads from here, if that is an http URL. */
    public Optional<WebUrl> resolve(String reference) {
        String written = reference.strip().split("#", 2)[0];
        if (written.startsWith("//")) {
            return parse(scheme() + ":" + written);
        } else if (written.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:.*")) {
            return parse(written);
        } else if (written.isEmpty() || written.startsWith("?")) {
            return parse(origin() + (written.isEmpty() ? target : target.split("\\?", 2)[0] + written));
        }
        try {
            URI next = new URI("http://host" + target).resolve(new URI(Percent.target(written)));
            return parse(origin() + next.getRawPath() + (next.getRawQuery() == null ? "" : "?" + next.getRawQuery()));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** The address, if the host is one and not a name. */
    public Optional<InetAddress> address() {
        return IpLiterals.read(host);
    }

    /** Such as {@code https://example.com:8443}. */
    public String origin() {
        return scheme() + "://" + authority();
    }

    /** The host, and the port unless it is the scheme's own. */
    public String authority() {
        return port == usualPort(tls) ? host : host + ":" + port;
    }

    @Override
    public String toString() {
        return origin() + target;
    }

    private String scheme() {
        return tls ? "https" : "http";
    }

    private static int usualPort(boolean tls) {
        return tls ? 443 : 80;
    }

    private static Optional<String> host(String written) {
        if (written.startsWith("[")) {
            return IpLiterals.read(written).map(IpLiterals::spell);
        }
        String name;
        try {
            name = IDN.toASCII(new String(Percent.decode(written.getBytes(UTF_8)), UTF_8))
                    .toLowerCase(Locale.ROOT)
                    .replaceFirst("\\.$", "");
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        if (name.length() > 253 || !NAME.matcher(name).matches()) {
            return Optional.empty();
        }
        return IpLiterals.endsInNumber(name) ? IpLiterals.read(name).map(IpLiterals::spell) : Optional.of(name);
    }
}
