package dev.counterfoil.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counterfoil's HTTP API, as one caller. A refusal is thrown: {@link InvalidInput} if the request was at fault. */
public final class Api {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Set<Integer> BAD_INPUT = Set.of(400, 404, 409, 413, 422);

    private final String url;
    private final @Nullable String token;

    public Api(String url, @Nullable String token) {
        this.url = url;
        this.token = token;
    }

    /** The same caller, at another service. */
    public Api at(String other) {
        return new Api(other, token);
    }

    String url() {
        return url;
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** Makes a name safe as one path segment or query value. */
    public static String escape(String name) {
        return URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
    }

    public JsonNode get(String path) {
        return send("GET", path, null);
    }

    /** An answer that need not be JSON. Anything but a 200 is thrown. */
    public byte[] bytes(String path) {
        HttpResponse<byte[]> response = exchange("GET", path, null);
        if (response.statusCode() != 200) {
            throw new Failure(read(response).path("detail").asText("HTTP " + response.statusCode()));
        }
        return response.body();
    }

    /** Empty if there is no such thing. Any other refusal is thrown. */
    public Optional<JsonNode> find(String path) {
        HttpResponse<byte[]> response = exchange("GET", path, null);
        return response.statusCode() == 404 ? Optional.empty() : Optional.of(read(response));
    }

    public JsonNode post(String path, JsonNode body) {
        return send("POST", path, body);
    }

    /** Every page of a list, as one page. */
    public JsonNode list(String path) {
        ObjectNode all = object().putNull("next_cursor");
        ArrayNode items = all.putArray("items");
        JsonNode page = get(path);
        while (true) {
            page.path("items").forEach(items::add);
            if (!page.hasNonNull("next_cursor")) {
                return all;
            }
            page = get(path + (path.contains("?") ? "&" : "?") + "cursor="
                    + escape(page.path("next_cursor").asText()));
        }
    }

    public JsonNode send(String method, String path, @Nullable JsonNode body) {
        return read(exchange(method, path, body));
    }

    private HttpResponse<byte[]> exchange(String method, String path, @Nullable JsonNode body) {
        var request = HttpRequest.newBuilder(URI.create(url + path)).timeout(PATIENCE);
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        if (body == null) {
            request.method(method, HttpRequest.BodyPublishers.noBody());
        } else {
            request.header("Content-Type", "application/json")
                    .method(method, HttpRequest.BodyPublishers.ofByteArray(Json.write(body)));
        }
        try {
            return Http.send(request.build());
        } catch (IOException e) {
            throw new Failure("no answer from " + url + " (" + Http.reason(e) + "); is the server running?");
        }
    }

    private JsonNode read(HttpResponse<byte[]> response) {
        int status = response.statusCode();
        JsonNode answer;
        try {
            answer = Json.MAPPER.readTree(response.body());
        } catch (IOException e) {
            throw notOurs(status);
        }
        if (status / 100 == 2) {
            return answer;
        }
        if (!answer.hasNonNull("code")) {
            throw notOurs(status);
        }
        String problem = "%s (%s)"
                .formatted(answer.path("detail").asText(), answer.path("code").asText())
                .replaceAll("\\R", " ");
        throw BAD_INPUT.contains(status) ? new InvalidInput(problem) : new Failure(problem);
    }

    private Failure notOurs(int status) {
        return new Failure(url + " answered HTTP " + status + ", and not as Counterfoil would");
    }
}
