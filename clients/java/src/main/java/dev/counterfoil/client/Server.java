package dev.counterfoil.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** One Counterfoil service, as one caller. */
final class Server {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** It follows no redirect, so that neither a token nor a payment goes anywhere but where it was sent. */
    final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();

    private final String url;
    private final String token;

    Server(URI url, String token) {
        this.url = url.toString().replaceFirst("/+$", "");
        this.token = token;
    }

    /** Throws {@link Refused} for any answer but a success. */
    JsonNode post(String path, Object body, String idempotencyKey) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(send(request(path)
                .header("Idempotency-Key", idempotencyKey)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(body)))));
    }

    String get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + path))
                .timeout(PATIENCE)
                .header("Authorization", "Bearer " + token);
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200 && response.statusCode() != 201) {
            throw new Refused(
                    Json.MAPPER.readTree(response.body()), response.headers().firstValueAsLong("Retry-After"));
        }
        return response.body();
    }
}
