package dev.counterfoil.chain;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.counterfoil.chain.rpc.Endpoint;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.devnet.DemoStory;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.testkit.rpc.RpcFront;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** The demo's chain, told once for all of this module's tests, with a new front for each. It ends with the JVM. */
public abstract class OnLocalChain {
    protected static final Vertx VERTX = Vertx.vertx();
    protected static final DemoStory.Demo DEMO = DemoStory.start();
    protected static final Devnet DEVNET = DEMO.chain();
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    static {
        DEVNET.blocks().stopTicking();
    }

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    protected final RpcFront front = closing(RpcFront.before(DEVNET.url()));
    protected final Chain chain = open(Profiles.LOCAL, front.url());

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    protected final <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    protected final Chain open(ChainProfile profile, URI... nodes) {
        List<Endpoint> endpoints =
                Stream.of(nodes).map(url -> Endpoint.parse(url.toString())).toList();
        return closing(Chain.open(VERTX, profile, endpoints));
    }

    /** A node with a quirk that the front does not have. The quirk gets each request, and a way to pass one on. */
    protected final URI nodeThat(BiFunction<JsonNode, UnaryOperator<JsonNode>, Object> quirk) throws IOException {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] body = Json.write(quirk.apply(Json.MAPPER.readTree(exchange.getRequestBody()), this::relay));
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
        opened.push(() -> server.stop(0));
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    private JsonNode relay(JsonNode request) {
        var post = HttpRequest.newBuilder(front.url())
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(request)))
                .build();
        return Json.read(
                HTTP.sendAsync(post, HttpResponse.BodyHandlers.ofByteArray())
                        .join()
                        .body(),
                JsonNode.class);
    }

    protected static Address stranger() {
        return Abi.hash(UUID.randomUUID().toString()).address();
    }

    protected static List<Address> strangers(int count) {
        return Stream.generate(OnLocalChain::stranger).limit(count).toList();
    }

    /** A new address with this code. */
    protected static Address planted(String hex) {
        Address address = stranger();
        DEVNET.rpc().call("anvil_setCode", address, "0x" + hex);
        return address;
    }

    protected static <T> T await(Uni<T> result) {
        return result.await().atMost(Duration.ofSeconds(90));
    }

    protected static <T> List<T> together(List<Uni<T>> results) {
        return await(Uni.join().all(results).andFailFast());
    }

    protected static <T> Measurement.Measured<T> measured(Measurement<T> measurement) {
        if (measurement instanceof Measurement.Measured<T> measured) {
            return measured;
        }
        throw new AssertionError(measurement);
    }

    protected static <T> T value(Measurement<T> measurement) {
        return measured(measurement).value();
    }
}
