package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.USDC;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.testkit.rpc.RangeRefusal;
import dev.counterfoil.testkit.rpc.Refused;
import dev.counterfoil.testkit.rpc.RpcFront;
import dev.counterfoil.testkit.rpc.SizeRefusal;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The testkit's front, tested here because this is where a real node is. */
class RpcFrontTest {
    private static final Map<String, Object> CHAIN_ID = call("eth_chainId");

    @AutoClose
    private static final Devnet chain = Devnet.start();

    @AutoClose
    private final RpcFront front = RpcFront.before(chain.url());

    private final Rpc rpc = new Rpc(front.url());
    private final Wallet wallet = chain.wallet();

    private record Reply(int status, JsonNode body) {}

    @Test
    void aFaultlessFrontPassesCallsAndBatchesOnAndCountsThem() throws Exception {
        Reply batch = post(List.of(CHAIN_ID, call("eth_blockNumber"), CHAIN_ID));

        assertThat(batch.body().findValuesAsText("result"))
                .containsExactly("0x7a69", Rpc.hex(chain.blocks().head()), "0x7a69");
        assertThat(front.calls("eth_chainId")).isEqualTo(2);
        assertThat(front.calls()).isEqualTo(3);
        assertThat(front.refusals()).isZero();
    }

    @Test
    void requestsPastTheRateGet429UntilASecondHasPassed() throws Exception {
        front.requestsPerSecond(1);

        assertThat(post(Collections.nCopies(5, CHAIN_ID)).body().findValues("result"))
                .hasSize(5);
        Reply refused = await().until(() -> post(CHAIN_ID), reply -> reply.status() == 429);

        assertThat(refused.body().at("/error/code").asInt()).isEqualTo(-32005);
        assertThat(front.refusals(Refused.RATE)).isOne();
        await().until(() -> post(CHAIN_ID).status() == 200);
    }

    @Test
    void whenEntriesCountThoseOfABatchPastTheRateAreRefused() throws Exception {
        front.callsPerSecond(3);

        JsonNode answers = post(Collections.nCopies(5, CHAIN_ID)).body();

        assertThat(answers).map(answer -> answer.has("result")).containsExactly(true, true, true, false, false);
    }

    @ParameterizedTest
    @EnumSource
    void aRangeOneBlockOverTheLimitIsRefused(RangeRefusal refusal) {
        front.blocksPerGetLogs(3, refusal);

        assertThat(logs(1, 3).isArray()).isTrue();
        assertThatThrownBy(() -> logs(1, 4)).hasMessageContaining("range");
        assertThat(front.refusals(Refused.BLOCK_RANGE)).isOne();
        front.unlimited();
        assertThat(logs(1, 4).isArray()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void oneLogOverTheLimitIsRefused(SizeRefusal refusal) {
        // A mint logs Mint and Transfer.
        long block = chain.mint(wallet, usd("1")).block();

        front.logsPerAnswer(2, refusal);
        assertThat(logs(block, block)).hasSize(2);
        front.logsPerAnswer(1, refusal);
        assertThatThrownBy(() -> logs(block, block)).hasMessageContaining("was refused");
        assertThat(front.refusals(Refused.LOG_COUNT)).isOne();
    }

    @Test
    void aRefusalForSizeSuggestsARangeThatFits() {
        long first = chain.mint(wallet, usd("1")).block();
        long second = chain.mint(wallet, usd("1")).block();
        front.logsPerAnswer(3);

        assertThatThrownBy(() -> logs(first, second)).hasMessageContaining("[0x%x, 0x%x]", first, first);
    }

    @Test
    void batchesAndStateOverridesCanBeRefused() throws Exception {
        var call = Map.of("to", wallet.address());
        var override = Map.of(wallet.address().hex(), Map.of("code", "0x60205ff3"));
        assertThat(rpc.call("eth_call", call, "latest", override).asText()).hasSize(66);

        front.refuseBatches(true).refuseStateOverrides(true);

        assertThat(post(List.of(CHAIN_ID)).status()).isEqualTo(403);
        assertThatThrownBy(() -> rpc.call("eth_call", call, "latest", override)).hasMessageContaining("too many");
        assertThat(rpc.call("eth_call", call, "latest").asText()).isEqualTo("0x");
    }

    @Test
    void aLaggingFrontHidesTheNewestBlockEverywhere() {
        chain.mint(wallet, usd("1"));
        Mined hidden = chain.mint(wallet, usd("1"));
        long head = hidden.block() - 1;

        front.lag(1);

        var lagging = Devnet.attach(front.url());
        assertThat(lagging.blocks().head()).isEqualTo(head);
        assertThat(lagging.balanceOf(wallet.address())).isEqualTo(usd("1"));
        assertThat(rpc.call("eth_getBlockByNumber", "latest", false)
                        .get("number")
                        .asText())
                .isEqualTo(Rpc.hex(head));
        assertThat(rpc.call("eth_getBlockByNumber", Rpc.hex(hidden.block()), false)
                        .isNull())
                .isTrue();
        assertThat(rpc.call("eth_getTransactionReceipt", hidden.hash()).isNull())
                .isTrue();
        assertThatThrownBy(() -> rpc.call("eth_getCode", USDC, Rpc.hex(hidden.block())))
                .hasMessageContaining("header not found");
        assertThat(logs(head, hidden.block())).hasSize(2);
        front.refuseLogsPastHead(true);
        assertThatThrownBy(() -> logs(head, hidden.block())).hasMessageContaining("beyond current head");
    }

    @Test
    void latencyDelaysAnAnswer() {
        front.latency(Duration.ofMillis(200));
        long start = System.nanoTime();

        rpc.call("eth_chainId");

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
    }

    @Test
    void aFrontThatIsDownAnswersNothingAndComesBackAtTheSameUrl() {
        front.goDown();
        assertThatThrownBy(() -> rpc.call("eth_chainId")).hasMessageContaining("no answer");

        front.comeBack();
        assertThat(rpc.call("eth_chainId").asText()).isEqualTo("0x7a69");
    }

    private JsonNode logs(long from, long to) {
        return rpc.call("eth_getLogs", Map.of("fromBlock", Rpc.hex(from), "toBlock", Rpc.hex(to)));
    }

    private Reply post(Object body) throws Exception {
        var request =
                HttpRequest.newBuilder(front.url()).POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(body)));
        var response = HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        return new Reply(response.statusCode(), Json.MAPPER.readTree(response.body()));
    }

    private static Map<String, Object> call(String method) {
        return Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", List.of());
    }
}
