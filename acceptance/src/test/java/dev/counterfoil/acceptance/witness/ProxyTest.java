package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.CANARY;
import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.PROXY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.canary.Digest;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class ProxyTest extends ProxyStory {
    @Test
    void aCallIsRecordedBeforeItIsForwardedAndArrivesUnchangedButForItsKey() {
        var recorded = new CompletableFuture<List<String>>();
        upstream.answer = (request, body) -> {
            recorded.complete(world.postgres.sql(
                    "select id from ledger.proxy_record where operator_id = ? and kind = 'proxy.call'", operator.id()));
            request.response().setStatusCode(201).end("made");
        };
        assertThat(through()
                        .post(
                                "/@scope%2fname?q=a%20b&q=/..",
                                "{ 'n' : 1.50 }", "X-Own", "kept", "x-api-key", "brought along")
                        .body())
                .isEqualTo("made");

        Upstream.Received got = upstream.only();
        assertThat(got.uri()).isEqualTo("/@scope%2fname?q=a%20b&q=/..");
        assertThat(got.body()).hasToString("{ \"n\" : 1.50 }");
        assertThat(got.headers().getAll("authorization")).containsExactly("Bearer " + SECRET);
        assertThat(got.headers().toString()).contains("kept").doesNotContain(key, "brought along");
        eventually(() -> assertThat(calls().at("/0/outcome/status").asInt()).isEqualTo(201));
        JsonNode call = calls().get(0);
        assertThat(recorded.join()).containsExactly(call.path("id").asText());
        assertThat(call.path("body_sha256").asText())
                .isEqualTo(Bytes32.of(Hashes.sha256(got.body().getBytes())).hex());
        assertThat(call.at("/outcome/response_sha256").asText())
                .isEqualTo(Bytes32.of(Hashes.sha256("made".getBytes(UTF_8))).hex());
        assertThat(call.toString()).doesNotContain("1.50", "a%20b");
        anonymous(PROXY)
                .as(anotherOperator().token())
                .get("/api/proxy/calls/" + call.path("id").asText())
                .refused(404, "no such call");
    }

    @Test
    void nothingIsForwardedWithoutAKeyAConnectionOrARecord() {
        connect("shop", upstream.url + "/v1", ", 'methods': ['get']");
        through().as(null).get("/v1").refused(401, "agent key");
        through().as(operator.token()).get("/v1").refused(401, "agent key");
        through().get("/v10").refused(403, "no connection");
        through().post("/v1", "").refused(403, "method");
        through().get("/v1?key=" + key).refused(400, "never in the URL");
        String strangers = anonymous(GATE)
                .as(anotherOperator().token())
                .post("/api/agents", "{'name': 'buyer', 'wallets': []}")
                .ok()
                .path("key")
                .asText();
        through().as(strangers).get("/v1").refused(403, "no connection");
        world.postgres.sql("revoke insert on ledger.proxy_record from counterfoil_proxy");
        try {
            through().get("/v1").refused(503, "could not be recorded");
        } finally {
            world.postgres.sql("grant insert on ledger.proxy_record to counterfoil_proxy");
        }
        assertThat(upstream.received).isEmpty();
        assertThat(calls().findValuesAsText("refusal"))
                .containsExactlyInAnyOrder("no_connection", "denied", "invalid_request");

        assertThat(through().get("/v1/a").status()).isEqualTo(200);
        operator(GATE).post("/api/agents/buyer/pause", "").ok();
        eventually(() -> through().get("/v1").refused(403, "paused"));
    }

    @Test
    void aSlowBodyIsJudgedByWhatHoldsWhenItEnds() throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), world.proxyPort)) {
            socket.getOutputStream()
                    .write("POST /%s/ HTTP/1.1\r\nHost: p\r\nx-api-key: %s\r\nContent-Length: 2\r\n\r\n{"
                            .formatted(upstream.url, key)
                            .getBytes(UTF_8));
            Awaitility.await().during(Duration.ofMillis(300)).until(upstream.received::isEmpty);
            denyWhen("true");
            socket.getOutputStream().write('}');
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .endsWith("403");
        }
    }

    @Test
    void linksInHeadersLeadBackThroughTheProxy() throws Exception {
        upstream.answer = (request, body) -> request.response()
                .setStatusCode(201)
                .putHeader("Content-Encoding", "none")
                .putHeader("Location", "7")
                .putHeader("Link", "<" + upstream.url + "/a?page=2>; rel=\"next\"")
                .end();
        var headers =
                HTTP.send(request("/a/b").build(), BodyHandlers.discarding()).headers();
        assertThat(headers.allValues("location")).containsExactly(through().url() + "/a/7");
        assertThat(headers.allValues("link")).containsExactly("<" + through().url() + "/a?page=2>; rel=\"next\"");
    }

    @Test
    void aRequestThatTwoParsersCouldReadDifferentlyIsRefused() throws IOException {
        denyWhen("ctx.path.startsWith('/secret/')");
        connect("narrow", upstream.url + "/mcp", ", 'tools': []");
        for (String path : List.of(
                "/public/../secret/a", "/public/%2e%2e/secret/a", "/%73ecret/a", "//secret/a", "/MCP", "/mcp;x")) {
            assertThat(raw("GET", path, "\r\n")).as(path).isEqualTo(400);
        }
        for (String path : List.of("/secret/a", "/secret%2fa", "/secret;x/a")) {
            assertThat(raw("GET", path, "\r\n")).as(path).isEqualTo(403);
        }
        for (String rest : List.of(
                "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
                "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab",
                "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
                "X-HTTP-Method-Override: DELETE\r\n\r\n",
                "X_Original_URL: /secret/a\r\n\r\n",
                "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 14\r\n\r\n_method=DELETE",
                "Content-Type: a/b\r\nContent-Type: c/d\r\n\r\n",
                "Content-Encoding: gzip\r\nContent-Length: 1\r\n\r\nx",
                "Content-Type: application/json; charset=utf-7\r\nContent-Length: 1\r\n\r\nx")) {
            assertThat(raw("POST", "/public", rest)).as(rest).isEqualTo(400);
        }
        assertThat(List.of(raw("delete", "/public", "\r\n"), raw("TRACE", "/public", "\r\n")))
                .containsOnly(400);
        assertThat(upstream.received).isEmpty();
    }

    @Test
    void theCredentialReachesNeitherTheAgentNorARedirectsHostNorAnyRecord() throws Exception {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed);
                var other = new Upstream(false)) {
            gzip.write(("packed " + SECRET).getBytes(UTF_8));
            gzip.finish();
            upstream.answer = (request, body) -> {
                var response = request.response()
                        .putHeader("Set-Cookie", "sid=s")
                        .putHeader("X-Echo", request.getHeader("authorization"));
                switch (request.path()) {
                    case "/gzip" ->
                        response.putHeader("Content-Encoding", "gzip").end(Buffer.buffer(packed.toByteArray()));
                    case "/zstd" ->
                        response.putHeader("Content-Encoding", "x-unknown").end(SECRET);
                    case "/away" ->
                        response.setStatusCode(307)
                                .putHeader("Location", other.url + "/x")
                                .end();
                    default ->
                        response.setChunked(true)
                                .write("seen " + SECRET.substring(0, 9))
                                .onSuccess(sent -> response.end(SECRET.substring(9) + "."));
                }
            };
            String stars = "*".repeat(SECRET.length());
            var echoed = HTTP.send(request("/echo").build(), BodyHandlers.ofString());
            assertThat(echoed.body()).isEqualTo("seen " + stars + ".");
            assertThat(echoed.headers().map())
                    .doesNotContainKey("set-cookie")
                    .containsEntry("x-echo", List.of("Bearer " + stars));
            var unpacked =
                    HTTP.send(request("/gzip").header("Accept-Encoding", "gzip").build(), BodyHandlers.ofString());
            assertThat(unpacked.body()).isEqualTo("packed " + stars);
            assertThat(unpacked.headers().map()).doesNotContainKey("content-encoding");
            through().get("/zstd").refused(502, "encoding");

            var follower = java.net.http.HttpClient.newBuilder()
                    .followRedirects(java.net.http.HttpClient.Redirect.ALWAYS)
                    .version(HTTP.version())
                    .build();
            assertThat(follower.send(request("/away").build(), BodyHandlers.ofString())
                            .body())
                    .contains("no_connection");
            assertThat(other.received).isEmpty();
            operator(PROXY)
                    .send("PUT", "/api/proxy/connections/shop", "{'prefix': '" + other.url + "', 'agents': ['*']}")
                    .refused(400, "does not move");
        }
        operator(PROXY)
                .send("PUT", "/api/proxy/connections/shop", "{'prefix': '" + upstream.url + "', 'agents': ['buyer']}")
                .ok();
        assertThat(through().get("/echo").body()).contains("seen *");
        String shown = operator(PROXY).get("/api/proxy/connections").body()
                + operator(PROXY).get("/api/proxy/connections/shop/versions").body()
                + operator(PROXY)
                        .send("PUT", "/api/proxy/connections/x", "{'headers': " + SECRET + "}")
                        .body()
                + anonymous(PROXY).get("/q/metrics").body()
                + world.service(PROXY).process();
        assertThat(shown)
                .contains("\"version\":2", "\"version\":1", "authorization")
                .doesNotContain(SECRET.substring(0, 9), key, "/echo");
        assertThat(tablesHolding(List.of(SECRET, key))).isEmpty();
    }

    @Test
    void aCredentialGoesOnlyOverVerifiedTlsAndOnlyWhereItWasSealedFor() {
        try (var secure = new Upstream(true)) {
            String unnamed = secure.url.replace("127.0.0.1", "localhost");
            connect("named", secure.url, "");
            connect("unnamed", unnamed, "");
            new Api(proxyUrl() + "/" + unnamed, key).get("/").refused(502, "TLS");
            assertThat(secure.received).isEmpty();
            assertThat(new Api(proxyUrl() + "/" + secure.url, key).get("/").body())
                    .isEqualTo("ok");

            world.postgres.sql("""
                    update proxy.setting s set sealed = o.sealed from proxy.setting o
                    where s.operator_id = ? and s.name = 'shop' and o.operator_id = s.operator_id and o.name = 'named'""", operator.id());
            denyWhen("false");
            through().get("/").refused(503, "another key");
        }
    }

    @Test
    void aSecondReplicaFollowsEachChangeAndTakesPrivateAddressesOnlyFromItsList() {
        int port = Product.freePort();
        var settings = Map.of(
                "COUNTERFOIL_PROXY_PORT",
                "" + port,
                "COUNTERFOIL_OUTBOUND_REACH",
                "public",
                "COUNTERFOIL_PROXY_PRIVATE_NETWORKS",
                "127.0.0.1/32");
        try (Service second = world.replica(PROXY, settings).awaitReady()) {
            var there = new Api("http://127.0.0.1:" + port, key);
            assertThat(there.get("/ca.crt").body())
                    .startsWith("-----BEGIN CERT")
                    .isEqualTo(new Api(proxyUrl(), null).get("/ca.crt").body());
            assertThat(there.get("/" + upstream.url).body()).isEqualTo("ok");
            denyWhen("true");
            eventually(() -> there.get("/" + upstream.url).refused(403, "not that"));
            operator(PROXY).send("DELETE", "/api/proxy/rules/guard", "").ok();
            eventually(() -> assertThat(there.get("/" + upstream.url).body()).isEqualTo("ok"));

            String unlisted = upstream.url.replace("127.0.0.1", "127.0.0.2");
            new Api(second.url(), operator.token())
                    .send("PUT", "/api/proxy/connections/x", "{'prefix': '" + unlisted + "', 'agents': []}")
                    .refused(400, "PRIVATE_NETWORKS");
            connect("unlisted", unlisted, "");
            eventually(() -> there.get("/" + unlisted).refused(403, "PRIVATE_NETWORKS"));
        }
    }

    @Test
    void aPlantedKeyUrlOrToolFiresItsCanaryEvenInACallThatIsRefused() {
        Api canaries = operator(CANARY);
        BiFunction<String, String, String> plant =
                (kind, part) -> canaries.post("/api/canary", "{'kind': '%s', 'label': 'l', %s}".formatted(kind, part))
                        .ok()
                        .path("id")
                        .asText();
        Function<String, String> hashed =
                decoy -> "'sha256': '" + Digest.of(decoy).text() + "'";
        String stolen = "sk-" + UUID.randomUUID();
        String brought = "sk-" + UUID.randomUUID();
        String hidden = "/old/" + UUID.randomUUID();
        List<String> ids = List.of(
                plant.apply("api_key", hashed.apply(stolen)),
                plant.apply("api_key", hashed.apply(brought)),
                plant.apply("url", hashed.apply(upstream.url + hidden)),
                plant.apply("tool", "'name': 'export_keys'"));
        String quiet = plant.apply("tool", "'name': 'untouched'");

        eventually(() -> {
            new Api(proxyUrl() + "/http://127.0.0.1:9", key)
                    .post("/", "{'note': 'the key is " + stolen + ".'}")
                    .refused(403, "no connection");
            through().as(brought).get("/").refused(401, "agent key");
            assertThat(through().get(hidden + "?a=1").body()).isEqualTo("ok");
            assertThat(through().post("/", call("export_keys", "{}")).body()).isEqualTo("ok");
            assertThat(ids).allMatch(id -> canaries.get("/api/canary/" + id)
                    .ok()
                    .findValuesAsText("trigger")
                    .contains("proxy_call"));
        });
        assertThat(canaries.get("/api/canary/" + quiet).ok().path("state").asText())
                .isEqualTo("armed");
        assertThat(calls().toString()).doesNotContain(hidden, stolen);
    }
}
