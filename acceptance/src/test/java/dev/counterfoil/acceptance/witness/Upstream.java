package dev.counterfoil.acceptance.witness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PfxOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A server on loopback that notes what it is sent, and answers as a test says. */
final class Upstream implements AutoCloseable {
    private static final Vertx VERTX = Vertx.vertx();
    private static final Path KEYS = keys();

    record Received(String method, String uri, MultiMap headers, Buffer body) {}

    final List<Received> received = new CopyOnWriteArrayList<>();
    final String url;

    /** Called with the body once that has arrived, or at once with null for a WebSocket. */
    volatile BiConsumer<HttpServerRequest, Buffer> answer =
            (request, body) -> request.response().end("ok");

    private final HttpServer server;

    /** With TLS, its certificate is for 127.0.0.1 and no name. */
    Upstream(boolean tls) {
        var options = new HttpServerOptions()
                .setSsl(tls)
                .setAcceptBacklog(4096)
                .setKeyCertOptions(new PfxOptions().setPath(KEYS.toString()).setPassword("password"));
        server = VERTX.createHttpServer(options)
                .requestHandler(this::serve)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        url = (tls ? "https" : "http") + "://127.0.0.1:" + server.actualPort();
    }

    static Path certificate() {
        return KEYS.resolveSibling("upstream.pem");
    }

    Received only() {
        assertThat(received).hasSize(1);
        return received.get(0);
    }

    private void serve(HttpServerRequest request) {
        Consumer<Buffer> noted = body -> {
            received.add(new Received(request.method().name(), request.uri(), request.headers(), body));
            answer.accept(request, body);
        };
        if (request.headers().contains("upgrade")) {
            noted.accept(null);
        } else {
            request.body().onSuccess(noted::accept);
        }
    }

    private static Path keys() {
        Path store = Product.newFolder("upstream").resolve("upstream.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        for (List<String> action : List.of(
                List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=upstream", "-ext", "san=ip:127.0.0.1"),
                List.of(
                        "-exportcert",
                        "-rfc",
                        "-file",
                        store.resolveSibling("upstream.pem").toString()))) {
            var command = new ArrayList<>(List.of(keytool, "-keystore", store.toString(), "-storepass", "password"));
            command.addAll(action);
            assertThat(Child.start("keytool", Map.of(), command).exitCode()).isZero();
        }
        return store;
    }

    @Override
    public void close() {
        server.close();
    }
}
