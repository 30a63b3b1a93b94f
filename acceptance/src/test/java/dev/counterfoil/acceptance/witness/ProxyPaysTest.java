package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.PROXY;
import static dev.counterfoil.database.ServiceRole.SIGNER;
import static dev.counterfoil.devnet.Devnet.usd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Answers;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.pay.Challenge;
import dev.counterfoil.core.value.Json;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ProxyPaysTest extends PayStory {
    private final Upstream shop = new Upstream(false);

    @BeforeEach
    void connect() {
        connect("official", seller.url(), true);
        connect("shop", shop.url, true);
    }

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    @Tag("full")
    void plainCurlBuysFromTheOfficialSellerAndBuysAgainOnPurpose() {
        for (int i = 0; i < 2; i++) {
            Child curl = Child.start(
                    "curl",
                    Map.of(),
                    List.of(
                            "curl",
                            "-sSf",
                            "--noproxy",
                            "",
                            "-x",
                            "http://agent:" + key + "@127.0.0.1:" + world.proxyPort,
                            seller.url() + "/cent"));
            assertThat(curl.exitCode()).as("%s", curl).isZero();
            assertThat(curl.out()).contains("a forecast");
        }
        assertThat(paid()).isEqualTo(usd("0.02"));
    }

    @Test
    void identicalCallsAtOnceAreEachPaidWithTheirBodyUpToTheConnectionsBudget() {
        policy("{'constraints': [%s, {'type': 'payment.budget', 'max_usd': '0.10', 'per': 'connection'}]}"
                .formatted(BUDGET));
        List<Api.Reply> replies = Answers.atOnce(15, i -> through(seller.url()).post("/cent", "{'city': 'Oslo'}"));

        assertThat(replies)
                .filteredOn(reply -> reply.status() == 200)
                .hasSize(10)
                .allMatch(reply -> reply.body().contains("Oslo"));
        assertThat(replies)
                .filteredOn(reply -> reply.status() != 200)
                .allSatisfy(reply -> reply.refused(403, "over this connection"));
        assertThat(paid()).isEqualTo(usd("0.10"));
        eventually(() -> assertThat(operator(PROXY).get("/api/proxy/calls").ok().findValuesAsText("payment"))
                .doesNotHaveDuplicates()
                .hasSize(15));

        connect("official", seller.url(), false);
        assertThat(through(seller.url()).get("/cent").status()).isEqualTo(402);
    }

    @Test
    void afterAFacilitatorTimesOutTheSameCallIsRefusedAgainUntilTheAgentIsTold() {
        seller.once("lose");
        assertThat(through(seller.url()).get("/cent").status()).isIn(402, 502);
        eventually(() -> {
            Api.Reply again = through(seller.url()).get("/cent");
            assertThat(paid()).isEqualTo(usd("0.01"));
            again.refused(409, "was paid, in transaction 0x");
        });

        through(seller.url()).get("/cent").ok();
        assertThat(paid()).isEqualTo(usd("0.02"));
    }

    @Test
    void anUnknownOutcomeKeepsItsAuthorizationThroughErrorsAKilledProxyAndAChangedPrice() {
        sell(challenge(), request -> request.response().setStatusCode(504).end());
        assertThat(through(shop.url).get("/a").status()).isEqualTo(504);
        sell(challenge(), request -> request.connection().close());
        through(shop.url).get("/a").refused(502, "");
        sell(challenge(), request -> request.response()
                .putHeader("content-length", "9")
                .write("half")
                .onComplete(sent -> request.connection().close()));
        assertThatThrownBy(() -> through(shop.url).get("/a")).hasCauseInstanceOf(IOException.class);
        sell(challenge("10000", "20000"), request -> request.response().end());
        through(shop.url).get("/a").refused(409, "another payment");

        sell(challenge(), request -> {});
        var hanging = CompletableFuture.runAsync(() -> through(shop.url).get("/a"));
        eventually(() -> assertThat(payments()).hasSize(4));
        world.kill(PROXY);
        assertThatThrownBy(hanging::join).hasCauseInstanceOf(IOException.class);
        world.need(PROXY);
        sell(challenge(), request -> request.response().end("{}"));
        through(shop.url).get("/a").ok();

        assertThat(payments()).hasSize(5).containsOnly(payments().get(0));
        assertThat(budget()).containsExactly("0.00", "0.01");
        through(shop.url).get("/a").ok();
        assertThat(payments().get(5)).isNotEqualTo(payments().get(0));
    }

    @Test
    void aSellerThatKeepsAskingIsPaidOnceAndAnAgentsOwnKeyNamesItsPurchase() {
        sell(challenge(), this::demand);
        assertThat(through(shop.url).get("/a").status()).isEqualTo(402);
        assertThat(shop.received).hasSize(2);

        sell(challenge(), request -> request.response().end("{}"));
        for (String purchase : List.of("one", "one", "two")) {
            through(shop.url).send("GET", "/a", "", "Idempotency-Key", purchase).ok();
        }
        assertThat(payments().get(1)).isEqualTo(payments().get(2));
        assertThat(budget()).containsExactly("0.00", "0.03");
    }

    @Test
    void aWarnedCallIsToldWhenToRetryAndGoesThroughOnceApproved() {
        policy("{'constraints': [%s, %s]}".formatted(BUDGET, ApprovalsTest.WARN_ABOVE_A_CENT));
        sell(challenge("10000", "20000"), request -> request.response().end("{}"));
        var told = ProxyStory.HTTP
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(through(shop.url).url() + "/a"))
                                .header("x-api-key", key)
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray())
                .join();
        JsonNode problem = Json.read(told.body(), JsonNode.class);

        assertThat(told.statusCode()).isEqualTo(503);
        assertThat(told.headers().firstValue("Retry-After")).hasValue("10");
        assertThat(problem.path("code").asText()).isEqualTo("approval_pending");
        assertThat(told.headers().firstValue("Counterfoil-Payment"))
                .hasValue(problem.at("/payment/id").asText());
        assertThat(payments()).isEmpty();
        operator(SIGNER)
                .post("/api/pay/approvals/" + problem.at("/payment/id").asText(), "{'approve': true}")
                .ok();
        through(shop.url).get("/a").ok();
        assertThat(budget()).containsExactly("0.00", "0.02");
    }

    @Test
    void a402ThatIsNotX402PassesAsItIs() {
        shop.answer = (request, body) -> request.response().setStatusCode(402).end("top up your account");

        assertThat(through(shop.url).get("/a"))
                .extracting(Api.Reply::status, Api.Reply::body)
                .containsExactly(402, "top up your account");
        assertThat(shop.received).hasSize(1);
    }

    private void connect(String name, String prefix, boolean pay) {
        operator(PROXY)
                .send(
                        "PUT",
                        "/api/proxy/connections/" + name,
                        "{'prefix': '%s', 'agents': ['*'], 'pay': %s}".formatted(prefix, pay))
                .ok();
    }

    private Api through(String upstream) {
        return new Api("http://127.0.0.1:" + world.proxyPort + "/" + upstream, key);
    }

    private void sell(String challenge, Consumer<HttpServerRequest> whenPaid) {
        shop.answer = (request, body) -> {
            if (request.headers().contains("payment-signature")) {
                whenPaid.accept(request);
            } else {
                demand(request, challenge);
            }
        };
    }

    private void demand(HttpServerRequest request) {
        demand(request, challenge());
    }

    private static void demand(HttpServerRequest request, String challenge) {
        request.response()
                .setStatusCode(402)
                .putHeader(
                        Challenge.HEADER,
                        Base64s.encode(challenge.replace('\'', '"').getBytes(UTF_8)))
                .end("{}");
    }

    private List<String> payments() {
        return shop.received.stream()
                .map(each -> each.headers().get("payment-signature"))
                .filter(Objects::nonNull)
                .toList();
    }
}
