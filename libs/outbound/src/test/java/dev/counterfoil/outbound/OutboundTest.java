package dev.counterfoil.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.uri.CidCheck;
import dev.counterfoil.core.uri.DocumentUri;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.outbound.Failure.Kind;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against mocks on loopback. The guard here takes 127.0.0.1 for the open internet, and 127.0.0.2 for our own network. */
class OutboundTest {
    private static final String OUTSIDE = "127.0.0.1";
    private static final String INSIDE = "127.0.0.2";
    private static final int CAP = 100_000;
    private static final Vertx VERTX = Vertx.vertx();

    private final List<String> seen = new CopyOnWriteArrayList<>();

    @AfterAll
    static void stop() {
        VERTX.close();
    }

    @Test
    void byDefaultAUriThatPointsInwardIsRefusedUnsent() {
        String own = mock(OUTSIDE, request -> request.response().end("secret"));
        try (var outbound = new Outbound(VERTX, config(Map.of()))) {
            for (String host : List.of(OUTSIDE, "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]")) {
                assertThat(kind(outbound, own.replace(OUTSIDE, host))).as(host).isEqualTo(Kind.BLOCKED_ADDRESS);
            }
        }
        assertThat(seen).isEmpty();
    }

    @Test
    void onLoopbackOnlyNoNameIsLookedUp() {
        Guard guard = Guard.of(OutboundConfig.Reach.LOOPBACK, VERTX);

        assertThat(guard.refuses(url("https://agent.example/"))).isTrue();
        assertThat(guard.refuses(url("http://192.0.2.1/"))).isTrue();
        assertThat(guard.refuses(url("http://localhost:1/"))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 302, 303, 307, 308})
    void aRedirectInwardIsNotFollowed(int status) {
        String inside = mock(INSIDE, request -> request.response().end("secret"));
        String outside = mock(OUTSIDE, request -> request.response()
                .setStatusCode(status)
                .putHeader("location", inside)
                .end());

        assertThat(kind(guarded(Map.of()), outside)).isEqualTo(Kind.BLOCKED_ADDRESS);
        assertThat(seen).containsExactly(OUTSIDE + " /");
    }

    @Test
    void redirectsAreFollowedAFewTimesAndOnlyToHttp() {
        String site = mock(OUTSIDE, request -> {
            String next = Map.of("/old", "new", "/loop", "/loop", "/file", "file:///etc/hostname")
                    .get(request.path());
            if (next == null) {
                request.response().end("here");
            } else {
                request.response()
                        .setStatusCode(302)
                        .putHeader("location", next)
                        .end();
            }
        });
        Outbound outbound = guarded(Map.of());

        assertThat(((Answer) get(outbound, site + "/old")).body()).asString().isEqualTo("here");
        assertThat(kind(outbound, site + "/loop")).isEqualTo(Kind.TOO_MANY_REDIRECTS);
        assertThat(kind(outbound, site + "/file")).isEqualTo(Kind.BAD_REDIRECT);
    }

    @ParameterizedTest(name = "{0} bytes at a time")
    @CsvSource({"20000, TOO_LARGE", "1, TIMEOUT", "0, TIMEOUT"})
    void anAnswerThatNeverEndsIsCutAndItsConnectionClosed(int bytes, Kind kind) {
        var closed = new CompletableFuture<Void>();
        String site = mock(OUTSIDE, request -> {
            request.response().setChunked(true);
            long timer = VERTX.setPeriodic(5, tick -> {
                if (bytes > 0) {
                    request.response().write("x".repeat(bytes));
                }
            });
            request.connection().closeHandler(gone -> {
                VERTX.cancelTimer(timer);
                closed.complete(null);
            });
        });

        var failure = (Failure) get(guarded(Map.of("timeout", kind == Kind.TIMEOUT ? "PT1S" : "PT30S")), site);

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.theirs()).isFalse();
        assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void headersThatAreTooLargeAreOurUnknown() {
        String site = mock(OUTSIDE, request -> request.response()
                .putHeader("x-padding", "x".repeat(CAP))
                .end("{}"));

        assertThat(kind(guarded(Map.of()), site)).isEqualTo(Kind.TOO_LARGE);
    }

    @ParameterizedTest(name = "chunked: {0}")
    @ValueSource(booleans = {false, true})
    void aBodyThatBreaksOffIsNoAnswer(boolean chunked) {
        String site = mock(OUTSIDE, request -> {
            var response = chunked
                    ? request.response().setChunked(true)
                    : request.response().putHeader("content-length", "100");
            response.write("{}").onComplete(sent -> request.connection().close());
        });

        assertThat(kind(guarded(Map.of()), site)).isEqualTo(Kind.CONNECTION_FAILED);
    }

    @Test
    void aBeginningThatIsEnoughIsAnAnswerHoweverFastTheRestArrives() {
        String site = mock(OUTSIDE, request -> request.response().end("x".repeat(500)));
        Request beginning = Request.get(url(site)).until(body -> body.length > 0);

        assertThat(guarded(Map.of("max-bytes", "100")).send(beginning).await().indefinitely())
                .isInstanceOfSatisfying(
                        Answer.class, answer -> assertThat(answer.body()).hasSizeBetween(1, 100));
    }

    @Test
    void aBodyIsCappedAfterItIsInflated() throws IOException {
        Map<String, Buffer> bodies = Map.of("/fits", gzip(CAP), "/bomb", gzip(50 << 20));
        String site = mock(OUTSIDE, request -> request.response()
                .putHeader("content-encoding", "gzip")
                .end(bodies.get(request.path())));
        Outbound outbound = guarded(Map.of());

        assertThat(bodies.get("/bomb").length()).isLessThan(CAP);
        assertThat(((Answer) get(outbound, site + "/fits")).body()).hasSize(CAP);
        assertThat(kind(outbound, site + "/bomb")).isEqualTo(Kind.TOO_LARGE);
    }

    @Test
    void oneHostIsAskedOneRequestAtATimeAndDoesNotHoldUpAnother() {
        List<HttpServerRequest> held = new CopyOnWriteArrayList<>();
        String slow = mock(OUTSIDE, held::add);
        String quick = mock(OUTSIDE, request -> request.response().end());
        Outbound outbound = guarded(Map.of());
        var first = outbound.get(url(slow + "/1")).subscribeAsCompletionStage();
        var second = outbound.get(url(slow + "/2")).subscribeAsCompletionStage();
        Awaitility.await().until(() -> held.size() == 1);

        assertThat(get(outbound, quick)).isInstanceOf(Answer.class);
        assertThat(held).hasSize(1);

        held.get(0).response().end();
        Awaitility.await().until(() -> held.size() == 2);
        held.get(1).response().end();
        assertThat(List.of(first.join(), second.join())).allMatch(Answer.class::isInstance);
    }

    @Test
    void aHostThatAsksForRestGetsIt() {
        String site = mock(OUTSIDE, request -> request.response()
                .setStatusCode(429)
                .putHeader("retry-after", "600")
                .end());
        Outbound outbound = guarded(Map.of());

        assertThat(((Answer) get(outbound, site)).status()).isEqualTo(429);
        assertThat(kind(outbound, site)).isEqualTo(Kind.HOST_BUSY);
        assertThat(seen).hasSize(1);
    }

    @Test
    void aCertificateMustBeTrustedAndForTheName(@TempDir Path folder) throws Exception {
        String store = folder.resolve("localhost.p12").toString();
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        assertThat(new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=localhost",
                                "-ext",
                                "san=dns:localhost",
                                "-keystore",
                                store,
                                "-storepass",
                                "for-a-test")
                        .start()
                        .waitFor())
                .isZero();
        var keys = new io.vertx.core.net.PfxOptions().setPath(store).setPassword("for-a-test");
        int port = listen(
                new HttpServerOptions().setSsl(true).setKeyCertOptions(keys), OUTSIDE, request -> request.response()
                        .end());
        var trusting = new Outbound(VERTX, config(Map.of()), guard(), new HttpClientOptions().setTrustOptions(keys));

        assertThat(get(trusting, "https://localhost:" + port)).isInstanceOf(Answer.class);
        assertThat(kind(trusting, "https://" + OUTSIDE + ":" + port)).isEqualTo(Kind.TLS);
        assertThat(kind(guarded(Map.of()), "https://localhost:" + port)).isEqualTo(Kind.TLS);
    }

    @Test
    void aNameIsJudgedByEveryAddressThatItResolvesTo() throws IOException {
        String site = mock(OUTSIDE, request -> request.response().end(request.getHeader("host")));
        String port = site.substring(site.lastIndexOf(':'));
        try (var dns = new MockDns(Map.of("good.test", List.of(OUTSIDE), "mixed.test", List.of(OUTSIDE, INSIDE)))) {
            var names = new Names(VERTX.createDnsClient(dns.port(), OUTSIDE));
            var outbound = new Outbound(
                    VERTX,
                    config(Map.of()),
                    new Guard(guard().allowed(), Optional.of(names), Kind.BLOCKED_ADDRESS),
                    new HttpClientOptions());

            assertThat(((Answer) get(outbound, "http://good.test" + port)).body())
                    .asString()
                    .isEqualTo("good.test" + port);
            assertThat(kind(outbound, "http://mixed.test" + port)).isEqualTo(Kind.BLOCKED_ADDRESS);
            assertThat(kind(outbound, "http://dead.test" + port)).isEqualTo(Kind.NO_SUCH_HOST);
        }
        assertThat(seen).hasSize(1);
    }

    @Test
    void theAdminsGatewaysMayBePrivateAndOneThatServesOtherBytesIsPassedOver() {
        String liar = mock(INSIDE, request -> request.response().end("other"));
        String honest = mock(INSIDE, request -> request.response().end());
        OutboundConfig config = config(Map.of("ipfs-gateways", liar + "," + honest));
        var documents = new Documents(new Outbound(VERTX, config, guard(), new HttpClientOptions()), config);
        // The raw CID of no bytes.
        String cid = "bafkreihdwdcefgh4dqkjv67uzcmw7ojee6xedzdetojuzjevtenxquvyku";

        var document = (Document)
                documents.fetch(DocumentUri.read("ipfs://" + cid)).await().indefinitely();

        assertThat(document.cid().orElseThrow().result()).isEqualTo(CidCheck.Result.MATCHES);
        assertThat(documents
                        .fetch(DocumentUri.read(honest + "/api/v0/config"))
                        .await()
                        .indefinitely())
                .isInstanceOf(Failure.class);
        assertThat(seen).containsExactly(INSIDE + " /ipfs/" + cid, INSIDE + " /ipfs/" + cid);
    }

    private String mock(String address, Handler<HttpServerRequest> handler) {
        return "http://" + address + ":" + listen(new HttpServerOptions(), address, handler);
    }

    private int listen(HttpServerOptions options, String address, Handler<HttpServerRequest> handler) {
        return VERTX.createHttpServer(options)
                .requestHandler(request -> {
                    seen.add(address + " " + request.uri());
                    handler.handle(request);
                })
                .listen(0, address)
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    private static Guard guard() {
        return new Guard(address -> address.getHostAddress().equals(OUTSIDE), Optional.empty(), Kind.BLOCKED_ADDRESS);
    }

    private static Outbound guarded(Map<String, String> settings) {
        return new Outbound(VERTX, config(settings), guard(), new HttpClientOptions());
    }

    private static OutboundConfig config(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(Map.of("gap", "PT0.01S", "max-bytes", Integer.toString(CAP)));
        all.putAll(settings);
        var builder = new SmallRyeConfigBuilder().withMapping(OutboundConfig.class);
        all.forEach((name, value) -> builder.withDefaultValue("counterfoil.outbound." + name, value));
        return builder.build().getConfigMapping(OutboundConfig.class);
    }

    private static WebUrl url(String text) {
        return WebUrl.parse(text).orElseThrow();
    }

    private static Outcome get(Outbound outbound, String url) {
        return outbound.get(url(url)).await().atMost(Duration.ofSeconds(60));
    }

    private static Kind kind(Outbound outbound, String url) {
        return ((Failure) get(outbound, url)).kind();
    }

    private static Buffer gzip(int zeros) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(new byte[zeros]);
        }
        return Buffer.buffer(packed.toByteArray());
    }
}
