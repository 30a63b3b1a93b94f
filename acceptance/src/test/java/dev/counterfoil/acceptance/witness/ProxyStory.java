package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.PROXY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An agent named buyer, and an upstream for which the proxy holds a credential. */
abstract class ProxyStory extends WitnessStory {
    static final String SECRET = "up-4f9Kq2/Zx81mmT0+secret";
    static final String CALL =
            "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'denied','arguments':{}}}";
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Upstream upstream;
    String key;

    @BeforeEach
    void connectAnAgent() {
        world.need(PROXY);
        upstream = new Upstream(false);
        key = keyOf("buyer");
        connect("shop", upstream.url, "");
    }

    @AfterEach
    void closeTheUpstream() {
        upstream.close();
    }

    String keyOf(String agent) {
        return operator(GATE)
                .post("/api/agents", "{'name': '" + agent + "', 'wallets': []}")
                .ok()
                .path("key")
                .asText();
    }

    JsonNode connect(String name, String prefix, String more) {
        return operator(PROXY)
                .send(
                        "PUT",
                        "/api/proxy/connections/" + name,
                        "{'prefix': '%s', 'agents': ['*'], 'headers': {'Authorization': 'Bearer %s'}%s}"
                                .formatted(prefix, SECRET, more))
                .ok();
    }

    Api.Reply putRule(String name, String script, Object... more) {
        var source = Json.MAPPER.createObjectNode().put("script", script);
        for (int i = 0; i < more.length; i += 2) {
            source.putPOJO((String) more[i], more[i + 1]);
        }
        return operator(PROXY)
                .send("PUT", "/api/proxy/rules/" + name, HttpRequest.BodyPublishers.ofByteArray(Json.write(source)));
    }

    void denyWhen(String condition) {
        putRule(
                        "guard",
                        "function rule(ctx) { return " + condition
                                + " ? {action: 'deny', reason: 'not that'} : {action: 'allow'} }")
                .ok();
    }

    String proxyUrl() {
        return "http://127.0.0.1:" + world.proxyPort;
    }

    /** The upstream, as buyer reaches it in the prefix form. */
    Api through() {
        return new Api(proxyUrl() + "/" + upstream.url, key);
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(through().url() + path)).header("x-api-key", key);
    }

    static String call(String tool, String arguments) {
        return CALL.replace("denied", tool).replace("{}", arguments);
    }

    /** Sends bytes that no client would, and gives the status. */
    int raw(String method, String path, String rest) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), world.proxyPort)) {
            String head =
                    "%s /%s%s HTTP/1.1\r\nHost: proxy\r\nx-api-key: %s\r\n".formatted(method, upstream.url, path, key);
            socket.getOutputStream().write((head + rest).getBytes(ISO_8859_1));
            return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), ISO_8859_1).substring(9));
        }
    }

    /** Newest first. */
    JsonNode calls() {
        return operator(PROXY).get("/api/proxy/calls").ok().path("items");
    }

    Child command(Map<String, String> environment, String... arguments) {
        var all = new HashMap<>(environment);
        all.putAll(Map.of("COUNTERFOIL_URL", operator(PROXY).url(), "COUNTERFOIL_TOKEN", operator.token()));
        return Product.command(all, arguments);
    }
}
