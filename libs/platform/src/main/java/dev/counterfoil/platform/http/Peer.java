package dev.counterfoil.platform.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.mutiny.core.Vertx;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A service that the admin has named by its URL. Nothing is retried, and no redirect is followed. */
public final class Peer {
    private static final int CONNECTIONS = 512;
    /** Below the five seconds after which Node's servers hang up. */
    private static final int KEEP_ALIVE_SECONDS = 4;

    private final String name;
    private final String base;
    private final Duration patience;
    private final HttpClient client;

    /** An answer of any status. */
    public record Reply(int status, Buffer body, @Nullable String retryAfter) {
        /** Missing if the body is no JSON object. */
        public JsonNode json() {
            try {
                return Json.readUnquoted(body.getBytes());
            } catch (InvalidInput other) {
                return MissingNode.getInstance();
            }
        }
    }

    /** The name, such as {@code the Gate}, is all that errors say of it. */
    public Peer(Vertx vertx, String name, URI url, Duration patience) {
        boolean tls = "https".equals(url.getScheme());
        if (url.getHost() == null || !(tls || "http".equals(url.getScheme()))) {
            throw new InvalidInput("the URL of " + name + " must start with http:// or https://");
        }
        this.name = name;
        this.base = url.getRawPath().replaceFirst("/+$", "");
        this.patience = patience;
        this.client = vertx.getDelegate()
                .createHttpClient(
                        new HttpClientOptions()
                                .setSsl(tls)
                                .setDefaultHost(url.getHost())
                                .setDefaultPort(url.getPort() >= 0 ? url.getPort() : tls ? 443 : 80)
                                .setKeepAliveTimeout(KEEP_ALIVE_SECONDS),
                        new PoolOptions().setHttp1MaxSize(CONNECTIONS));
    }

    /** Fails with a 503 problem if no whole answer comes. A body is sent as JSON. */
    public Uni<Reply> send(HttpMethod method, String path, Map<String, String> headers, @Nullable Object body) {
        var options = new RequestOptions()
                .setMethod(method)
                .setURI(base + path)
                .setTimeout(patience.toMillis())
                .putHeader("content-type", "application/json");
        headers.forEach(options::putHeader);
        Buffer bytes = body == null ? Buffer.buffer() : Buffer.buffer(Json.write(body));
        return Uni.createFrom().emitter(answer -> client.request(options)
                .compose(request -> request.send(bytes).compose(response -> response.body()
                        .map(whole -> new Reply(response.statusCode(), whole, response.getHeader("retry-after")))))
                .timeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                .onComplete(answer::complete, lost -> answer.fail(Code.UNAVAILABLE.because(name + " did not answer"))));
    }

    /** The problem that another Counterfoil service answered with, as our own. */
    public Problem refusal(Reply reply) {
        JsonNode problem = reply.json();
        return Stream.of(Code.values())
                .filter(code ->
                        code.name().equalsIgnoreCase(problem.path("code").asText()))
                .findFirst()
                .map(code -> code.because(problem.path("detail").asText()))
                .orElseGet(() -> Code.UNAVAILABLE.because(name + " answered HTTP " + reply.status()));
    }
}
