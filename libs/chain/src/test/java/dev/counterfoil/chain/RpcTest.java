package dev.counterfoil.chain;

import static dev.counterfoil.chain.rpc.Priority.BACKFILL;
import static dev.counterfoil.chain.rpc.Priority.HEAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Receipt;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Mined;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.rpc.RangeRefusal;
import dev.counterfoil.testkit.rpc.Refused;
import dev.counterfoil.testkit.rpc.RpcFront;
import dev.counterfoil.testkit.rpc.SizeRefusal;
import io.smallrye.mutiny.Uni;
import java.math.BigInteger;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RpcTest extends OnLocalChain {
    private static final LogFilter USDC = LogFilter.of(List.of(Devnet.USDC));

    private final Rpc rpc = chain.rpc();

    @Test
    void aPaymentByAuthorizationAndAFreezeDecodeFromTheirLogs() {
        Wallet payer = DEVNET.wallet();
        Address payee = stranger();
        Bytes32 nonce = Abi.hash("a nonce");
        DEVNET.mint(payer, Devnet.usd("1"));
        Mined payment = payer.paysByAuthorization(payee, Devnet.usd("0.05"), nonce);
        payer.approvesUnlimited(payee);
        DEVNET.freeze(payee);
        long last = DEVNET.unfreeze(payee).block();

        List<Log> logs = await(rpc.logsOnce(USDC, payment.block(), last, HEAD));
        Receipt receipt = await(rpc.receipt(payment.hash(), HEAD)).orElseThrow();

        assertThat(logs.stream().map(log -> TokenEvent.of(log).orElseThrow()))
                .containsExactly(
                        new TokenEvent.AuthorizationUsed(payer.address(), nonce),
                        new TokenEvent.Transfer(payer.address(), payee, BigInteger.valueOf(50_000)),
                        new TokenEvent.Approval(payer.address(), payee, Devnet.UNLIMITED),
                        new TokenEvent.Freeze(payee, true),
                        new TokenEvent.Freeze(payee, false));
        assertThat(logs.get(0).time()).isEqualTo(DEVNET.blocks().timeOf(payment.block()));
        assertThat(receipt.logs()).isEqualTo(logs.subList(0, 2));
        assertThat(receipt.from()).isEqualTo(Devnet.FACILITATOR);
        assertThat(await(rpc.receipt(nonce, HEAD))).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void everyRangeRefusalTeachesASpanThatTheNodeServes(RangeRefusal refusal) {
        List<Log> all = await(rpc.logsOnce(USDC, 0, 49, BACKFILL));
        front.blocksPerGetLogs(50, refusal);

        assertThat(failure(rpc.logsOnce(USDC, 0, 99, BACKFILL)).kind()).isEqualTo(Kind.RANGE_TOO_WIDE);

        assertThat(rpc.span()).isEqualTo(50);
        assertThat(await(rpc.logsOnce(USDC, 0, rpc.span() - 1, BACKFILL)))
                .isNotEmpty()
                .isEqualTo(all);
    }

    @ParameterizedTest
    @EnumSource
    void denseLogsAreATypedFailureAndLeaveTheNodesSpanAlone(SizeRefusal refusal) {
        long span = rpc.span();
        front.logsPerAnswer(40, refusal);

        assertThat(failure(rpc.logsOnce(USDC, 0, 149, BACKFILL)).kind()).isEqualTo(Kind.TOO_LARGE);
        assertThat(rpc.span()).isEqualTo(span);
    }

    @Test
    void aNodeThatCallsABlockItLacksAnInvalidRangeKeepsItsSpan() throws Exception {
        var error = Map.of("id", 0, "error", Map.of("code", -32000, "message", "invalid block range params"));
        URI url = nodeThat(
                (request, node) -> request.path("method").asText().equals("eth_getLogs") ? error : node.apply(request));
        Rpc lagging = open(Profiles.LOCAL, url).rpc();
        long span = lagging.span();

        assertThat(failure(lagging.logsOnce(USDC, 8, 9, HEAD)).kind()).isEqualTo(Kind.PAST_HEAD);
        assertThat(lagging.span()).isEqualTo(span);
    }

    @Test
    void blocksPastTheHeadAreATypedFailure() {
        long beyond = DEVNET.blocks().head() + 5;
        front.refuseLogsPastHead(true);

        assertThat(failure(rpc.header(beyond, HEAD)).kind()).isEqualTo(Kind.PAST_HEAD);
        assertThat(failure(rpc.logsOnce(USDC, 0, beyond, HEAD)).kind()).isEqualTo(Kind.PAST_HEAD);
    }

    @Test
    void headersTravelInBatches() throws Exception {
        var requests = new AtomicInteger();
        assertReadsHeaders(100, nodeThat((request, node) -> {
            requests.incrementAndGet();
            return node.apply(request);
        }));

        assertThat(requests).hasValue(3);
    }

    @Test
    void aNodeThatRefusesBatchesIsSoonSentNoMore() {
        front.refuseBatches(true);
        assertReadsHeaders(60, rpc);
        front.resetCounts();

        assertReadsHeaders(60, rpc);
        assertThat(front.refusals(Refused.BATCH)).isZero();
    }

    @Test
    void aNodeThatLimitsBatchesOrCutsThemShortStillGivesEveryHeader() throws Exception {
        var error = Map.of("id", 0, "error", Map.of("code", -32014, "message", "maximum 10 calls in 1 batch"));

        assertReadsHeaders(60, nodeThat((request, node) -> request.size() > 10 ? error : node.apply(request)));
        assertReadsHeaders(60, nodeThat((request, node) -> request.size() > 10 ? List.of(error) : node.apply(request)));
        assertReadsHeaders(
                20,
                nodeThat((request, node) ->
                        request.isArray() ? List.of(node.apply(request).get(1)) : node.apply(request)));
    }

    @Test
    void theNextNodeTakesOverWhenOneIsDown() {
        RpcFront second = closing(RpcFront.before(DEVNET.url()));
        Rpc both = open(Profiles.LOCAL, front.url(), second.url()).rpc();
        long head = await(both.blockNumber(HEAD));
        assertThat(second.calls()).isZero();

        front.goDown();
        assertThat(await(both.blockNumber(HEAD))).isEqualTo(head);

        second.goDown();
        assertThat(failure(both.blockNumber(HEAD)).kind()).isEqualTo(Kind.UNAVAILABLE);
        front.comeBack();
        assertThat(await(both.blockNumber(HEAD))).isEqualTo(head);
    }

    @ParameterizedTest(name = "it ran out while in use: {0}")
    @ValueSource(booleans = {true, false})
    void theNextNodeTakesOverWhenOnesQuotaHasRunOut(boolean inUse) {
        RpcFront spare = closing(RpcFront.before(DEVNET.url()));
        Rpc both = open(Profiles.LOCAL, front.url(), spare.url()).rpc();
        if (inUse) {
            await(both.blockNumber(HEAD));
        }
        front.requestsPerSecond(0);

        assertThat(await(both.blockNumber(HEAD))).isEqualTo(DEVNET.blocks().head());
        assertThat(spare.calls("eth_blockNumber")).isEqualTo(1);
    }

    @Test
    void aNodeOfAnotherChainIsAskedNothingElse() {
        RpcFailure failure = failure(open(Profiles.BASE, front.url()).rpc().blockNumber(HEAD));

        assertThat(failure).hasMessage("the node serves another chain: it has id 31337, not 8453");
        assertThat(front.calls()).isEqualTo(front.calls("eth_chainId"));
    }

    @Test
    void aNodeThatComesBackAsAnotherChainIsNotTrusted() throws Exception {
        var replaced = new AtomicBoolean();
        Rpc moved = open(Profiles.LOCAL, nodeThat((request, node) -> {
                    var answer = (ObjectNode) node.apply(request);
                    return replaced.get() ? answer.put("result", "0x1") : answer;
                }))
                .rpc();
        await(moved.blockNumber(HEAD));
        front.goDown();
        failure(moved.blockNumber(HEAD));
        replaced.set(true);
        front.comeBack();

        assertThat(failure(moved.blockNumber(HEAD)).kind()).isEqualTo(Kind.WRONG_CHAIN);
    }

    @Test
    void aMalformedOrEndlessAnswerIsAFailureAndNeverAnEmptyResult() throws Exception {
        assertThat(failure(answering(null).logsOnce(USDC, 0, 9, HEAD)).kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(failure(answering("secret-key").blockNumber(HEAD)))
                .hasMessage("the node is unavailable: its answer to eth_blockNumber is malformed");
        assertThat(failure(answering("0x" + "00".repeat(9 << 20)).code(Devnet.USDC, Rpc.LATEST, HEAD))
                        .kind())
                .isEqualTo(Kind.TOO_LARGE);
    }

    @Test
    void afterClosingCallsFailRatherThanHang() {
        chain.close();

        assertThat(failure(rpc.blockNumber(HEAD)).kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(failure(rpc.headers(List.of(1L), HEAD)).kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(await(chain.payees().state(stranger())).code().known()).isEmpty();
    }

    private Rpc answering(String result) throws Exception {
        URI url = nodeThat((request, node) -> {
            var answer = (ObjectNode) node.apply(request);
            return request.path("method").asText().equals("eth_chainId") ? answer : answer.put("result", result);
        });
        return open(Profiles.LOCAL, url).rpc();
    }

    private void assertReadsHeaders(int count, URI node) {
        assertReadsHeaders(count, open(Profiles.LOCAL, node).rpc());
    }

    private static void assertReadsHeaders(int count, Rpc from) {
        Map<Long, BlockHeader> headers =
                await(from.headers(LongStream.range(0, count).boxed().toList(), BACKFILL));

        assertThat(headers).hasSize(count);
        for (long block = 1; block < count; block++) {
            assertThat(headers.get(block).parentHash())
                    .isEqualTo(headers.get(block - 1).hash());
        }
    }

    private static RpcFailure failure(Uni<?> call) {
        return catchThrowableOfType(RpcFailure.class, () -> await(call));
    }
}
