package dev.counterfoil.portal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.portal.PortalConfig;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.client.WebClientOptions;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.core.buffer.Buffer;
import io.vertx.mutiny.ext.web.client.HttpResponse;
import io.vertx.mutiny.ext.web.client.WebClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The services' HTTP APIs, called with the visitor's own token. The portal has none. */
@Singleton
public class Backend {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int CONNECTIONS = 256;

    /** Each service, and the paths that it serves. */
    private static final Map<String, Pattern> SERVICES = Map.of(
            "gate", paths("/api/(gate|agents|tokens|operators)"),
            "indexer", paths("/api/index"),
            "watch", paths("/api/score"),
            "blast", paths("/api/blast"),
            "pass", paths("/api/pass"),
            "canary", paths("/api/(canary|alerts)"),
            "proxy", paths("/api/proxy"),
            "signer", paths("/api/pay"),
            "ledger", paths("/api/(log|decisions)|/log"),
            "status", paths("/api/status|/def"));

    private final PortalConfig config;
    private final WebClient client;

    /**
     * Who is asking.
     *
     * @param authorization the header's value; null for nobody
     */
    public record Visitor(@Nullable Secret authorization, String address) {}

    Backend(Vertx vertx, PortalConfig config) {
        if (!SERVICES.keySet().containsAll(config.urls().keySet())) {
            throw new InvalidInput("the services are " + new TreeSet<>(SERVICES.keySet()))
                    .in("counterfoil.portal.urls");
        }
        this.config = config;
        this.client = WebClient.create(
                vertx, new WebClientOptions().setFollowRedirects(false).setMaxPoolSize(CONNECTIONS));
    }

    /** It never fails: a service that is down gives a 503. */
    public Uni<Reply> ask(Visitor visitor, Call call) {
        String service = SERVICES.entrySet().stream()
                .filter(each -> each.getValue().matcher(call.path()).lookingAt())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow();
        return ask(service, visitor, call);
    }

    public Uni<Reply> ask(String service, Visitor visitor, Call call) {
        var request = client.requestAbs(HttpMethod.valueOf(call.method()), urlOf(service) + call.path())
                .timeout(PATIENCE.toMillis());
        config.visitorSecret()
                .ifPresent(secret -> request.putHeader("Counterfoil-Visitor", secret + " " + visitor.address()));
        if (visitor.authorization() != null) {
            request.putHeader("Authorization", visitor.authorization().text());
        }
        Object body = call.body();
        byte[] bytes = body == null ? new byte[0] : body instanceof byte[] raw ? raw : Json.write(body);
        return request.putHeader(
                        "Content-Type", body instanceof byte[] ? "application/octet-stream" : "application/json")
                .sendBuffer(Buffer.buffer(bytes))
                .map(Backend::reply)
                .onFailure()
                .recoverWithItem(() -> Reply.problem(503, "unavailable", "the " + service + " service did not answer"));
    }

    /** One service for each distinct URL. */
    public List<String> processes() {
        Set<String> urls = new HashSet<>();
        return SERVICES.keySet().stream()
                .sorted()
                .filter(service -> urls.add(urlOf(service)))
                .toList();
    }

    public boolean hasSigner() {
        return config.urls().containsKey("signer");
    }

    private String urlOf(String service) {
        return config.urls().getOrDefault(service, config.apiUrl()).toString().replaceFirst("/+$", "");
    }

    private static Reply reply(HttpResponse<Buffer> response) {
        byte[] body = response.body() == null ? new byte[0] : response.body().getBytes();
        return new Reply(
                response.statusCode(),
                String.valueOf(response.getHeader("Content-Type")).contains("json") && body.length > 0
                        ? Json.read(body, JsonNode.class)
                        : Json.MAPPER.getNodeFactory().textNode(new String(body, UTF_8)));
    }

    private static Pattern paths(String beginnings) {
        return Pattern.compile("(" + beginnings + ")([/?]|$)");
    }
}
