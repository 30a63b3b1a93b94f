package dev.counterfoil.proxy.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.proxy.Message;
import dev.counterfoil.core.proxy.Sniffer;
import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.setup.Connection;
import dev.counterfoil.proxy.wire.Headers;
import io.vertx.core.http.HttpServerRequest;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out what a request asks for, and refuses one that could be read in two ways. */
final class Reading {
    private static final Pattern OTHER_CHARSET =
            Pattern.compile("(?i)charset\\s*=(?!\\s*\"?(?:utf-?8|us-ascii|iso-8859-1)\"?\\s*(?:;|$))");

    private Reading() {}

    static Target target(Passage passage) {
        String uri = passage.request.uri();
        return passage.tunnel == null
                ? Target.parse(passage.prefixed() ? uri.substring(1) : uri)
                : Target.at(passage.tunnel.origin(), uri);
    }

    /** Null if it is not MCP. It may run off the event loop. */
    static @Nullable Message message(Passage passage, byte[] body) {
        Boolean mcp = passage.connection == null ? null : passage.connection.terms.mcp();
        boolean read = mcp == null
                ? passage.body.whole()
                        && passage.body.mayBeJson()
                        && Sniffer.isMcp(body, passage.connection != null && passage.connection.guarded())
                : mcp && body.length > 0;
        if (!read) {
            return null;
        } else if (body.length > Message.LARGEST) {
            throw Code.BODY_TOO_LARGE.because("an MCP message is at most " + Message.LARGEST + " bytes");
        }
        Message message = Message.read(body);
        if (!passage.body.whole() || !passage.method().equals("POST")) {
            throw new InvalidInput("an MCP message is one JSON object, sent by POST");
        }
        return message;
    }

    /** Also sets the headers that the upstream will get. */
    static void requireOneReading(Passage passage, Connection connection, Map<String, String> added) {
        HttpServerRequest request = passage.request;
        String method = passage.method();
        refuseIf(
                !method.equals(method.toUpperCase(Locale.ROOT))
                        || method.equals("CONNECT")
                        || method.startsWith("TRAC"),
                "this method is not forwarded");
        refuseIf(Headers.holdsKey(request.uri()), "an agent key goes in a header, never in the URL");
        passage.headers = Headers.forUpstream(request.headers(), added);
        if (connection.guarded() && passage.body.declared() != 0) {
            String encoding = Objects.requireNonNullElse(request.getHeader("content-encoding"), "identity");
            refuseIf(
                    !encoding.equalsIgnoreCase("identity")
                            || OTHER_CHARSET
                                    .matcher(Objects.requireNonNullElse(request.getHeader("content-type"), ""))
                                    .find(),
                    "rules must see this connection's bodies, so send them uncompressed and in UTF-8");
        }
        refuseIf(
                passage.upgrades() && (!method.equals("GET") || passage.body.declared() != 0),
                "a WebSocket begins with a GET that has no body");
        refuseIf(
                passage.upgrades() && Boolean.TRUE.equals(connection.terms.mcp()),
                "an MCP connection takes no WebSocket, whose messages cannot be judged");
        boolean form = String.valueOf(request.getHeader("content-type"))
                .toLowerCase(Locale.ROOT)
                .contains("form");
        refuseIf(
                form
                        && (connection.terms.methods() != null || !connection.rules.isEmpty())
                        && Target.overridesMethod(passage.body.bytes().toString(UTF_8)),
                "a form's _method field could make the upstream act on another method");
        if (passage.message != null) {
            passage.message.requireHeaders(request.getHeader("mcp-method"), request.getHeader("mcp-name"));
        }
    }

    private static void refuseIf(boolean bad, String why) {
        if (bad) {
            throw new InvalidInput(why);
        }
    }
}
