package dev.counterfoil.proxy.setup;

import dev.counterfoil.core.proxy.Terms;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.proxy.wire.Headers;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A connection as its operator sets it. */
@RegisterForReflection
public record Wanted(
        @Schema(required = true, description = "An origin and a path; the credential goes nowhere else")
        String prefix,

        @Schema(description = "The credential. It is never read back; left out, it is kept while the prefix is")
        @Nullable
        Map<String, String> headers,

        @Schema(description = "Headers to add that are no secret") @Nullable
        Map<String, String> plainHeaders,

        @Schema(required = true, description = "Enrolled names, each of which may end in *")
        List<String> agents,

        @Nullable List<String> tools,
        @Nullable List<String> methods,

        @Schema(
                description =
                        "Tools that need an admitted decision; TOOL=ARGUMENT names the argument that is its target")
        @Nullable
        List<String> admit,

        @Schema(description = "True: every body must be MCP. False: none is looked at. Left out: MCP is recognised")
        @Nullable
        Boolean mcp,

        @Schema(description = "Pay an x402 challenge through the signer, and repeat the request once")
        boolean pay) {
    private static final int MOST_HEADERS = 20;
    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,100}");
    private static final Pattern VALUE = Pattern.compile("[!-~][ -~]{0,8191}");
    private static final Pattern NOT_OURS_TO_SET =
            Pattern.compile("host|content-length|content-encoding|accept-encoding|mcp-method|mcp-name");

    public Wanted {
        headers = headers == null ? null : checked("headers", headers);
        plainHeaders = checked("plain_headers", Objects.requireNonNullElse(plainHeaders, Map.of()));
    }

    Terms terms() {
        return new Terms(prefix, agents, tools, methods, admit, mcp, pay);
    }

    /** No complaint repeats a name either, in case the two were swapped. */
    private static Map<String, String> checked(String field, Map<String, String> given) {
        var headers = new TreeMap<String, String>();
        given.forEach((name, value) -> {
            String known = name.toLowerCase(Locale.ROOT);
            if (!NAME.matcher(known).matches()
                    || NOT_OURS_TO_SET.matcher(known).matches()
                    || Headers.HOP_BY_HOP.contains(known)) {
                throw new InvalidInput("expected names of headers, and none that frames or routes a request").in(field);
            } else if (!VALUE.matcher(value.strip()).matches()) {
                throw new InvalidInput("a value is one line of ASCII, up to 8,192 characters, and not empty").in(field);
            } else if (headers.put(known, value.strip()) != null || headers.size() > MOST_HEADERS) {
                throw new InvalidInput("expected up to " + MOST_HEADERS + " headers, each named once").in(field);
            }
        });
        return headers;
    }

    @Override
    public String toString() {
        return "[a connection]";
    }
}
