package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.WebUrl;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What a server said, whatever its status. Headers and body are a stranger's.
 *
 * @param url where the redirects ended
 * @param headers by lower-case name; the first of each
 * @param body decompressed; only its beginning if the request stopped reading early
 */
@SuppressWarnings("ArrayRecordComponent") // A body is read, never compared, and too large to copy freely.
public record Answer(WebUrl url, int status, Map<String, String> headers, byte[] body) implements Outcome, Fetched {
    public boolean ok() {
        return status / 100 == 2;
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name.toLowerCase(Locale.ROOT)));
    }

    /** In lower case and without parameters; empty if none was given. */
    public String mediaType() {
        return header("content-type").orElse("").split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }
}
