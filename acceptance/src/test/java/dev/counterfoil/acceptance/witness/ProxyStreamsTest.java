package dev.counterfoil.acceptance.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** The proxy that these run against has a heap of 256 MB, and exits if that is not enough. */
class ProxyStreamsTest extends ProxyStory {
    private final Queue<HttpServerResponse> open = new ConcurrentLinkedQueue<>();

    private void openStreams() {
        upstream.answer = (request, body) -> {
            request.response()
                    .putHeader("Content-Type", "text/event-stream")
                    .setChunked(true)
                    .write("");
            open.add(request.response().closeHandler(closed -> open.remove(request.response())));
        };
    }

    @Test
    void aStreamsHeadAndEachEventArriveAtOnceAndUnchangedAndLeavingCancelsIt() throws Exception {
        denyWhen("false");
        openStreams();
        try (InputStream events =
                HTTP.send(request("/mcp").build(), BodyHandlers.ofInputStream()).body()) {
            eventually(() -> assertThat(open).hasSize(1));
            for (String event :
                    List.of("event: message\ndata: {\"up\": 1}\n\n", "data: " + "u".repeat(3 << 20) + "\r\n\r\n")) {
                open.element().write(event);
                assertThat(new String(events.readNBytes(event.length()), UTF_8).equals(event))
                        .isTrue();
            }
        }
        eventually(() -> assertThat(open).isEmpty());
        eventually(() -> assertThat(calls().at("/0/outcome/end").asText()).isEqualTo("agent_left"));
    }

    @Test
    void twoThousandIdleStreamsStayOpen() throws Exception {
        openStreams();
        var sockets = new ArrayList<Socket>();
        try {
            for (int i = 0; i < 2000; i++) {
                sockets.add(new Socket(InetAddress.getLoopbackAddress(), world.proxyPort));
                sockets.get(i)
                        .getOutputStream()
                        .write("GET /%s/ HTTP/1.1\r\nHost: proxy\r\nx-api-key: %s\r\n\r\n"
                                .formatted(upstream.url, key)
                                .getBytes(UTF_8));
            }
            eventually(() -> assertThat(open).hasSize(2000));
            // Longer than any timer of a call that is not a stream.
            Awaitility.await()
                    .during(Duration.ofSeconds(11))
                    .atMost(Child.PATIENCE)
                    .until(() -> open.size() == 2000);
            open.forEach(stream -> stream.end("data: still here\n\n"));
            for (Socket socket : sockets) {
                assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                                .lines()
                                .anyMatch("data: still here"::equals))
                        .isTrue();
            }
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
        eventually(
                () -> assertThat(calls().findValuesAsText("end")).hasSize(100).containsOnly("complete"));
    }

    private static void pour(HttpServerResponse response, Buffer piece, AtomicInteger left) {
        while (!response.writeQueueFull() && left.getAndDecrement() > 0) {
            response.write(piece);
        }
        response.drainHandler(left.get() < 0 ? null : drained -> pour(response, piece, left));
        if (left.get() < 0) {
            response.end();
        }
    }

    @Test
    void aGigabyteComesDownNoFasterThanTheAgentReadsAndALargeUploadGoesUp() throws Exception {
        denyWhen("false");
        byte[] piece = new byte[1 << 16];
        new Random(1).nextBytes(piece);
        var left = new AtomicInteger(1 << 14);
        upstream.answer = (request, body) ->
                pour(request.response().putHeader("Content-Length", "" + (1 << 30)), Buffer.buffer(piece), left);
        try (InputStream download =
                HTTP.send(request("/big").build(), BodyHandlers.ofInputStream()).body()) {
            Awaitility.await().during(Duration.ofSeconds(2)).until(() -> left.get() > 15 << 10);
            for (int i = 0; i < 1 << 14; i++) {
                assertThat(Arrays.equals(download.readNBytes(piece.length), piece))
                        .isTrue();
            }
            assertThat(download.read()).isEqualTo(-1);
        }

        byte[] upload = new byte[80 << 20];
        upstream.answer = (request, body) -> request.response().end("" + body.length());
        assertThat(through()
                        .send(
                                "PUT",
                                "/big",
                                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(upload)))
                        .body())
                .isEqualTo("" + upload.length);
        eventually(() -> assertThat(calls().at("/0/outcome/request_sha256").asText())
                .isEqualTo(Bytes32.of(Hashes.sha256(upload)).hex()));
        upload[0] = '[';
        through()
                .send("PUT", "/big", HttpRequest.BodyPublishers.ofByteArray(upload))
                .refused(413, "at most");
    }

    @Test
    void anUpstreamThatBreaksOffIsNotPassedOffAsComplete() {
        upstream.answer = (request, body) -> request.response()
                .setChunked(true)
                .write("half")
                .onSuccess(sent -> request.connection().close());
        assertThatThrownBy(() -> through().get("/")).hasCauseInstanceOf(IOException.class);
        upstream.answer = (request, body) -> request.connection().close();
        through().post("/", "").refused(502, "connection");
        eventually(
                () -> assertThat(calls().findValuesAsText("end")).isNotEmpty().containsOnly("upstream_failed"));
    }

    @Test
    void aWebSocketCarriesMessagesBothWaysWithoutTheCredential() throws Exception {
        upstream.answer = (request, body) -> request.toWebSocket()
                .onSuccess(socket -> socket.textMessageHandler(text -> {
                    String credential = request.getHeader("authorization");
                    socket.writeFrame(
                            io.vertx.core.http.WebSocketFrame.textFrame(text + credential.substring(0, 12), false));
                    socket.writeFrame(io.vertx.core.http.WebSocketFrame.continuationFrame(
                            Buffer.buffer(credential.substring(12) + " up"), true));
                }));
        denyWhen("false");
        var heard = new CompletableFuture<String>();
        WebSocket socket = HTTP.newWebSocketBuilder()
                .header("x-api-key", key)
                .buildAsync(
                        URI.create("ws://127.0.0.1:" + world.proxyPort + "/" + upstream.url.replace("http", "ws")
                                + "/live"),
                        new WebSocket.Listener() {
                            @Override
                            public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
                                heard.complete(text.toString());
                                return null;
                            }
                        })
                .get(1, TimeUnit.MINUTES);
        socket.sendText("hi ", true).join();
        assertThat(heard.get(1, TimeUnit.MINUTES)).isEqualTo("hi Bearer " + "*".repeat(SECRET.length()) + " up");
        socket.sendText(CALL.replace('\'', '"'), true).join();
        eventually(() -> assertThat(calls().at("/0/outcome/status").asInt())
                .as("MCP ends it")
                .isEqualTo(101));
    }
}
