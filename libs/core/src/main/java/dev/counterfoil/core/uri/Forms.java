package dev.counterfoil.core.uri;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.uri.DocumentUri.Empty;
import dev.counterfoil.core.uri.DocumentUri.Inline;
import dev.counterfoil.core.uri.DocumentUri.Ipfs;
import dev.counterfoil.core.uri.DocumentUri.Malformed;
import dev.counterfoil.core.uri.DocumentUri.Unsupported;
import dev.counterfoil.core.uri.DocumentUri.Web;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the forms of URI apart. */
final class Forms {
    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]{0,31}):");
    private static final Pattern ADDRESS = Pattern.compile("0[xX]\\p{XDigit}{40}");
    private static final Pattern IPFS_PREFIX = Pattern.compile("^/*(ipfs/)?");
    private static final Pattern SUBDOMAIN = Pattern.compile("([a-z0-9]+)\\.ipfs\\..+");

    private Forms() {}

    static DocumentUri read(byte[] uri) {
        // Latin-1 maps bytes to characters one to one, so the text can be taken apart without decoding it.
        String text = new String(uri, ISO_8859_1).strip();
        if (text.isEmpty()) {
            return new Empty();
        } else if (DataUris.looksLikeJson(text)) {
            return new Inline(uri, "application/json", Optional.empty());
        }
        Matcher named = SCHEME.matcher(text);
        String scheme = named.lookingAt() ? named.group(1).toLowerCase(Locale.ROOT) : "";
        if (scheme.equals("data")) {
            return DataUris.read(text.substring(named.end()));
        } else if (text.length() > WebUrl.LONGEST) {
            return new Unsupported("the URI is longer than " + WebUrl.LONGEST + " bytes");
        }
        String decoded = new String(uri, UTF_8).strip();
        return switch (scheme) {
            case "" -> bare(decoded);
            case "http", "https" ->
                WebUrl.parse(decoded).map(Forms::web).orElseGet(() -> new Malformed("not a valid http URL"));
            case "ipfs" ->
                ipfs(decoded.substring(named.end()), Optional.empty())
                        .orElseGet(() -> new Malformed("ipfs: is not followed by a valid CID and path"));
            default -> new Unsupported("the scheme is none of data, http, https and ipfs");
        };
    }

    private static DocumentUri bare(String text) {
        if (ADDRESS.matcher(text).matches()) {
            return new Malformed("an address, not a URI");
        }
        return ipfs(text, Optional.empty()).orElseGet(() -> new Malformed("neither a URI, a CID nor JSON"));
    }

    private static DocumentUri web(WebUrl url) {
        Matcher subdomain = SUBDOMAIN.matcher(url.host());
        Optional<DocumentUri> throughGateway = Optional.empty();
        if (subdomain.matches()) {
            throughGateway = ipfs(subdomain.group(1) + url.target(), Optional.of(url));
        } else if (url.target().startsWith("/ipfs/")) {
            throughGateway = ipfs(url.target(), Optional.of(url));
        }
        return throughGateway.orElseGet(() -> new Web(url));
    }

    private static Optional<DocumentUri> ipfs(String text, Optional<WebUrl> gateway) {
        String[] parts =
                IPFS_PREFIX.matcher(text.split("[?#]", 2)[0]).replaceFirst("").split("/", -1);
        List<String> path = new ArrayList<>();
        for (int i = 1; i < parts.length; i++) {
            String name = new String(Percent.decode(parts[i].getBytes(UTF_8)), UTF_8);
            if (climbs(name)) {
                return Optional.empty();
            } else if (!name.isEmpty()) {
                path.add(name);
            }
        }
        return Cid.parse(parts[0]).map(cid -> new Ipfs(cid, List.copyOf(path), gateway));
    }

    /** What some server might take for a step out of the directory, even by decoding twice or dropping a {@code ;}. */
    private static boolean climbs(String name) {
        String stem = name.split(";", 2)[0];
        return stem.equals(".")
                || stem.equals("..")
                || name.toLowerCase(Locale.ROOT).matches("(?s).*([/\\\\\\p{Cntrl}]|%2e|%2f|%5c|%25).*");
    }
}
