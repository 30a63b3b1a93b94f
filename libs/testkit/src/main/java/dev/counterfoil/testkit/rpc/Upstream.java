package dev.counterfoil.testkit.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** The node behind the front. */
final class Upstream {
    private final URI url;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    Upstream(URI url) {
        this.url = url;
    }

    JsonNode ask(Object call) throws IOException {
        var request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(call)))
                .build();
        try {
            return Json.MAPPER.readTree(
                    http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the front is closing");
        }
    }

    long head() throws IOException {
        var call = Map.of("jsonrpc", "2.0", "id", 1, "method", "eth_blockNumber", "params", List.of());
        return Long.decode(ask(call).required("result").asText());
    }
}
