package dev.counterfoil.acceptance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One caller of the HTTP API. A call that gets no answer throws {@link UncheckedIOException}. */
public record Client(String url, @Nullable String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Answer(int status, String body) {
        /** The body of an answer that must have been a success. */
        public JsonNode json() {
            if (status / 100 != 2) {
                throw new IllegalStateException("HTTP " + status + ": " + body);
            }
            try {
                return Json.MAPPER.readTree(body);
            } catch (IOException e) {
                throw new IllegalStateException("not JSON: " + body, e);
            }
        }
    }

    public static Client anonymous(String url) {
        return new Client(url, null);
    }

    /** Enrols an agent under a policy, and returns its key. */
    public String enrol(String name, Object wallet, String policy) {
        return post("/api/agents", Map.of("name", name, "wallets", List.of(wallet.toString()), "policy_name", policy))
                .json()
                .path("key")
                .asText();
    }

    /** Stores a policy that adds one budget, for a rolling day, to the recommended one. */
    public void putDailyBudget(String name, String maxUsd) {
        var budget = Map.of("type", "payment.budget", "max_usd", maxUsd, "period", "P1D");
        send("PUT", "/api/gate/policies/" + name, Map.of("constraints", List.of(budget)))
                .json();
    }

    public Answer check(String agent, Object payee, String usd) {
        return post("/api/gate/check", Map.of("agent", agent, "payee", payee.toString(), "amount_usd", usd));
    }

    public Answer get(String path) {
        return send("GET", path, null);
    }

    public Answer post(String path, Object body) {
        return send("POST", path, body);
    }

    public Answer send(String method, String path, @Nullable Object body) {
        var request = HttpRequest.newBuilder(URI.create(url + path)).timeout(Child.PATIENCE);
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
            var response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Answer(response.statusCode(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Signs in to the Desk, and gives the value of a Cookie header. */
    public String signIn() {
        var form = HttpRequest.newBuilder(URI.create(url + "/desk/sign-in"))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString("token=" + token));
        return HTTP.sendAsync(form.build(), HttpResponse.BodyHandlers.discarding())
                .join()
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow()
                .split(";", 2)[0];
    }
}
