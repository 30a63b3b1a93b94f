package dev.counterfoil.portal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.core.proxy.BadMessage;
import dev.counterfoil.core.proxy.Message;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.portal.PortalConfig;
import dev.counterfoil.portal.api.Backend;
import dev.counterfoil.portal.api.Reply;
import io.quarkus.runtime.annotations.RegisterResources;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** MCP over Streamable HTTP. Each request gets one JSON answer, and its token is passed on as it came. */
@Path("/mcp")
@RegisterResources(globs = "portal/tools.json")
public class McpResource {
    private static final Pattern LOOPBACK = Pattern.compile("https?://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");
    private static final int FORBIDDEN = -32000;

    private final Backend backend;
    private final List<String> origins;
    private final List<Tool> tools;

    McpResource(Backend backend, PortalConfig config) throws IOException {
        this.backend = backend;
        this.origins = config.mcpOrigins().orElse(List.of());
        try (var file = Objects.requireNonNull(McpResource.class.getResourceAsStream("/portal/tools.json"))) {
            this.tools = List.of(Json.read(file.readAllBytes(), Tool[].class));
        }
    }

    @POST
    @Operation(hidden = true)
    public Uni<RestResponse<byte[]>> post(@Context HttpServerRequest request, byte[] body) {
        JsonNode id = NullNode.instance;
        try {
            requireKnownOrigin(request.getHeader("Origin"));
            Message message = Message.read(body);
            if (!message.id().isValueNode() || message.method().isEmpty()) {
                return Uni.createFrom().item(RestResponse.accepted());
            }
            id = message.id();
            message.requireHeaders(request.getHeader("Mcp-Method"), request.getHeader("Mcp-Name"));
            JsonNode params = Message.JSON.readTree(body).path("params");
            boolean stateless = Protocol.isStateless(message, params, request);
            return answer(message, params, stateless, request)
                    .map(result -> send(
                            200, message.id(), "result", stateless ? result.put("resultType", "complete") : result));
        } catch (BadMessage bad) {
            return refuse(id, new Protocol.Refusal(400, bad.rpcCode(), String.valueOf(bad.getMessage())));
        } catch (Protocol.Refusal refusal) {
            return refuse(id, refusal);
        } catch (IOException parsedBefore) {
            throw new UncheckedIOException(parsedBefore);
        }
    }

    private Uni<ObjectNode> answer(Message message, JsonNode params, boolean stateless, HttpServerRequest request) {
        String method = message.method();
        ObjectNode result = Json.MAPPER.createObjectNode();
        if (message.tool() != null) {
            return call(message, request).map(Tool::result);
        } else if (message.listsTools()) {
            result.putArray("tools").addAll(tools.stream().map(Tool::listed).toList());
            result = stateless ? Protocol.cacheable(result) : result;
        } else if (stateless && method.equals("server/discover")) {
            result = Protocol.discovered();
        } else if (!stateless && method.equals("initialize")) {
            result = Protocol.initialized(params);
        } else if (stateless || !method.equals("ping")) {
            throw new Protocol.Refusal(
                    stateless ? 404 : 200, Protocol.METHOD_NOT_FOUND, "this server has tools and nothing else");
        }
        return Uni.createFrom().item(result);
    }

    private Uni<Reply> call(Message message, HttpServerRequest request) {
        Tool tool = tools.stream()
                .filter(each -> each.name().equals(message.tool()))
                .findFirst()
                .orElseThrow(() -> new Protocol.Refusal(200, Protocol.INVALID_PARAMS, "there is no such tool"));
        String token = request.getHeader("Authorization");
        var visitor = new Backend.Visitor(
                token == null ? null : new Secret(token),
                request.remoteAddress().hostAddress());
        try {
            return backend.ask(visitor, tool.call(message.arguments()));
        } catch (InvalidInput invalid) {
            return Uni.createFrom().item(Reply.problem(400, "invalid_request", String.valueOf(invalid.getMessage())));
        }
    }

    /** A page elsewhere must not reach a local server through its visitor's browser. */
    private void requireKnownOrigin(@Nullable String origin) {
        if (origin != null && !LOOPBACK.matcher(origin).matches() && !origins.contains(origin)) {
            throw new Protocol.Refusal(403, FORBIDDEN, "Origin: it is not in COUNTERFOIL_PORTAL_MCP_ORIGINS");
        }
    }

    private static Uni<RestResponse<byte[]>> refuse(JsonNode id, Protocol.Refusal refusal) {
        return Uni.createFrom().item(send(refusal.status, id, "error", refusal.error));
    }

    private static RestResponse<byte[]> send(int status, JsonNode id, String field, JsonNode content) {
        return RestResponse.ResponseBuilder.<byte[]>create(status)
                .type(MediaType.APPLICATION_JSON)
                .entity(Json.write(Json.MAPPER
                        .createObjectNode()
                        .put("jsonrpc", "2.0")
                        .<ObjectNode>set("id", id)
                        .set(field, content)))
                .build();
    }
}
