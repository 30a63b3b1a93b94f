package dev.counterfoil.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.record.Observation.Handshake;
import dev.counterfoil.core.uri.WebUrl;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A stranger's HTTP answer, and what it shows. */
public final class Reply {
    private final int status;
    private final Map<String, String> headers;
    private final byte[] body;

    /** Header names are in lower case. */
    public Reply(int status, Map<String, String> headers, byte[] body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    public Observation observation() {
        String http = "HTTP " + status;
        if (isSuccess()) {
            return Observation.of(ProbeState.ANSWERED, http);
        }
        return switch (status) {
            case 402 ->
                isChallenge()
                        ? new Observation(ProbeState.PAYWALLED, http + " with an x402 challenge", Handshake.X402)
                        : Observation.of(ProbeState.GONE, http + " that is not an x402 challenge");
            case 404, 410 -> Observation.of(ProbeState.GONE, http);
            case 408, 425, 429 -> Observation.of(ProbeState.UNKNOWN, http);
            default -> Observation.of(status / 100 == 4 ? ProbeState.REFUSED : ProbeState.UNKNOWN, http);
        };
    }

    private boolean isSuccess() {
        return status / 100 == 2;
    }

    /** Version 2 puts it in a header, version 1 in the body. A host that suspends a site answers 402 as well. */
    private boolean isChallenge() {
        if (headers.containsKey("x-vercel-error")) {
            return false;
        }
        return Stream.of(decoded(headers.getOrDefault("payment-required", "")), body)
                .map(bytes -> LenientJson.of(bytes).root())
                .anyMatch(challenge -> challenge.path("x402Version").asInt() > 0
                        && challenge.path("accepts").path(0).isObject());
    }

    private static byte[] decoded(String header) {
        try {
            return Base64.getDecoder().decode(header.strip().replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException notBase64) {
            return new byte[0];
        }
    }

    /** Whether it holds the result of MCP's {@code initialize}, or of the {@code server/discover} that replaced it. */
    public boolean completesMcp() {
        return isSuccess()
                && jsonRpc()
                        .filter(message -> message.path("id").asInt() == McpRequest.ID)
                        .map(message -> message.path("result"))
                        .anyMatch(result -> result.path("capabilities").isObject()
                                && (result.path("protocolVersion").isTextual()
                                        || result.path("supportedVersions").isArray()));
    }

    public boolean isJsonRpcError() {
        return jsonRpc().anyMatch(message -> message.path("error").isObject());
    }

    private Stream<JsonNode> jsonRpc() {
        boolean events = headers.getOrDefault("content-type", "").regionMatches(true, 0, "text/event-stream", 0, 17);
        return (events ? events() : Stream.of(body))
                .map(bytes -> LenientJson.of(bytes).root())
                .filter(message -> "2.0".equals(message.path("jsonrpc").textValue()));
    }

    /** The data of each server-sent event. */
    private Stream<byte[]> events() {
        return Stream.of(new String(body, UTF_8)
                        .replace("\r\n", "\n")
                        .replace('\r', '\n')
                        .split("\n\n"))
                .map(event -> event.lines()
                        .filter(line -> line.startsWith("data:"))
                        .map(line -> line.substring("data:".length()))
                        .collect(Collectors.joining("\n"))
                        .getBytes(UTF_8));
    }

    /** Whether it is an A2A agent card: a name, skills, and where the agent is served. */
    public boolean isAgentCard() {
        return servedAt().findAny().isPresent();
    }

    /** Whether it is the card of the agent at this URL. A host may serve many, and its own card speaks for one. */
    public boolean isAgentCardOf(WebUrl url) {
        return servedAt().flatMap(served -> WebUrl.parse(served).stream()).anyMatch(url::equals);
    }

    private Stream<String> servedAt() {
        JsonNode card = LenientJson.of(body).root();
        if (!isSuccess()
                || !Fields.isText(card.path("name"))
                || !card.path("skills").isArray()) {
            return Stream.empty();
        }
        return Stream.concat(Stream.of(card), card.path("supportedInterfaces").valueStream())
                .map(served -> served.path("url"))
                .filter(Fields::isText)
                .map(JsonNode::textValue);
    }
}
