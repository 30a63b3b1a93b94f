package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.PROXY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.core.value.Json;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Other people's programs, as they are. */
class ProxyClientsTest extends ProxyStory {
    private static String file(String path) {
        return Product.home().resolve("acceptance").resolve(path).toString();
    }

    private static String curl(String... arguments) {
        Child curl = Child.start(
                "curl",
                Map.of("no_proxy", "", "NO_PROXY", ""),
                Stream.concat(Stream.of("curl", "-qsS"), Stream.of(arguments)).toList());
        assertThat(curl.exitCode()).as(curl.toString()).isZero();
        return curl.out();
    }

    private record McpServer(Child process, String url) implements AutoCloseable {
        static McpServer everything() {
            return start(
                    "--import",
                    file("src/test/js/on-loopback.mjs"),
                    file("node_modules/@modelcontextprotocol/server-everything/dist/index.js"),
                    "streamableHttp");
        }

        static McpServer start(String... arguments) {
            int port = Product.freePort();
            var child = Child.start(
                    "mcp-server",
                    Map.of("PORT", "" + port),
                    Stream.concat(Stream.of("node"), Stream.of(arguments)).toList());
            child.await("its port", () -> child.err().contains("listening"));
            return new McpServer(child, "http://127.0.0.1:" + port + "/mcp");
        }

        @Override
        public void close() {
            process.close();
        }
    }

    @Test
    @Tag("full")
    void curlWorksInAllThreeWays() throws IOException {
        try (var secure = new Upstream(true)) {
            connect("secure", secure.url, "");
            String ca = Files.writeString(Product.newFolder("ca").resolve("ca.crt"), curl(proxyUrl() + "/ca.crt"))
                    .toString();
            String login = proxyUrl().replace("//", "//agent:" + key + "@");
            assertThat(List.of(
                            curl("-H", "Authorization: Bearer " + key, proxyUrl() + "/" + secure.url + "/a"),
                            curl("-x", login, "-d", "x=1", upstream.url + "/b"),
                            curl("-x", login, "--proxytunnel", upstream.url + "/c"),
                            curl("-x", login, "--cacert", ca, secure.url + "/d"),
                            curl(
                                    "-x",
                                    proxyUrl(),
                                    "--cacert",
                                    ca,
                                    "-H",
                                    "x-api-key: " + key,
                                    "-d",
                                    "x=1",
                                    secure.url + "/e")))
                    .containsOnly("ok");
            assertThat(Stream.concat(secure.received.stream(), upstream.received.stream()))
                    .hasSize(5)
                    .allSatisfy(got -> assertThat(got.headers().toString())
                            .contains(SECRET)
                            .doesNotContainIgnoringCase("proxy")
                            .doesNotContain(key));
            assertThat(curl("-x", login, "--cacert", ca, "https://localhost:9/"))
                    .contains("no_connection");
            assertThat(curl("-x", proxyUrl(), "-i", upstream.url)).startsWith("HTTP/1.1 407");
        }
    }

    @Test
    void theOfficialMcpSdkUsesTheReferenceServerAndSeesOnlyItsOwnTools() {
        try (var server = McpServer.everything()) {
            connect("everything", server.url, "");
            denyWhen("ctx.tool_name === 'everything__get-env'");
            Child client = Child.start(
                    "mcp",
                    Map.of(),
                    List.of("node", file("src/test/js/mcp-client.mjs"), proxyUrl() + "/" + server.url, key));
            assertThat(client.exitCode()).as(client.toString()).isZero();
            JsonNode saw = Json.read(client.out().getBytes(UTF_8), JsonNode.class);
            assertThat(saw.path("tools").toString()).contains("echo", "get-sum").doesNotContain("get-env");
            assertThat(saw.at("/echoed/content/0/text").asText()).contains("hello");
            assertThat(saw.path("denied").asText()).contains("not that");
            assertThat(saw.path("progress").asInt()).isGreaterThan(1);
            assertThat(saw.path("asked").asInt()).isOne();
        }
    }

    @Test
    void aVendorsSdkGetsEachPieceOfAMessageAsItIsWritten() {
        operator(PROXY)
                .send(
                        "PUT",
                        "/api/proxy/connections/shop",
                        "{'prefix': '%s', 'agents': ['buyer'], 'headers': {'x-api-key': '%s'}}"
                                .formatted(upstream.url, SECRET))
                .ok();
        var stream = new CompletableFuture<HttpServerResponse>();
        upstream.answer = (request, body) -> stream.complete(request.response()
                .putHeader("Content-Type", "text/event-stream")
                .setChunked(true));
        Child client = Child.start(
                "llm",
                Map.of("ANTHROPIC_BASE_URL", through().url(), "ANTHROPIC_API_KEY", key, "ANTHROPIC_AUTH_TOKEN", ""),
                List.of("node", file("src/test/js/llm-client.mjs")));
        client.await("its request", stream::isDone);
        BiConsumer<String, String> send = (type, fields) -> stream.join()
                .write("event: %s\ndata: {'type':'%s'%s}\n\n"
                        .formatted(type, type, fields)
                        .replace('\'', '"'));
        send.accept("message_start", ",'message':{'role':'assistant','content':[],'usage':{}}");
        send.accept("content_block_start", ",'index':0,'content_block':{'type':'text','text':''}");
        for (String word : List.of("first", "second")) {
            send.accept("content_block_delta", ",'index':0,'delta':{'type':'text_delta','text':'" + word + "'}");
            client.awaitOutput(word);
        }
        send.accept("message_delta", ",'delta':{'stop_reason':'end_turn'},'usage':{}");
        send.accept("message_stop", "");
        stream.join().end();
        assertThat(client.awaitOutput("end_turn").exitCode()).isZero();
        assertThat(upstream.only().headers().get("x-api-key")).isEqualTo(SECRET);
    }

    private List<String> conformance(String url) {
        Child suite = Child.start(
                "conformance",
                Map.of("AGENT_KEY", key),
                List.of(
                        System.getenv().getOrDefault("NEWER_NODE", "node"),
                        "--import",
                        file("src/test/js/with-key.mjs"),
                        file("node_modules/@modelcontextprotocol/conformance/dist/index.js"),
                        "server",
                        "--url",
                        url,
                        "--suite",
                        "all"));
        suite.exitCode();
        List<String> results = suite.out()
                .lines()
                .filter(line -> line.matches(".*\\d+ passed, \\d+ failed.*"))
                .toList();
        assertThat(results)
                .as(suite.toString())
                .hasSizeGreaterThan(20)
                .anyMatch(line -> line.matches(".*tools-list: [1-9]\\d* passed.*"));
        return results;
    }

    @Test
    @Tag("full")
    void theConformanceSuiteGivesTheSameResultsThroughTheProxy() {
        denyWhen("ctx.tool_original_name === 'no such tool'");
        try (var current = McpServer.start(file("src/test/js/mcp-server.mjs"));
                var older = McpServer.everything()) {
            connect("current", current.url, "");
            connect("older", older.url, "");
            assertThat(conformance(proxyUrl() + "/" + current.url)).containsExactlyElementsOf(conformance(current.url));

            // This server knows no Mcp-Name header. The proxy refuses one that belies the body, and so passes a check
            // for it.
            var differing = new ArrayList<>(conformance(proxyUrl() + "/" + older.url));
            differing.removeAll(conformance(older.url));
            assertThat(differing)
                    .hasSize(2)
                    .anyMatch(line -> line.endsWith("tasks-request-headers: 1 passed, 4 failed"));
        }
    }
}
