package dev.counterfoil.chain;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeFlows.Flow;
import dev.counterfoil.core.facts.PayeeFlows.Forwarding;
import dev.counterfoil.core.facts.PayeeFlows.Funding;
import dev.counterfoil.core.facts.PayeeFlows.Swaps;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import dev.counterfoil.devnet.Cast;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import io.smallrye.mutiny.Uni;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PayeeFlowsTest extends OnLocalChain {
    private static final Cast.Payees CAST = DEMO.cast().payees();

    @Test
    void onlyTheDemosForwarderForwardsAndOnlyItsSwapperSwaps() {
        Map<Address, PayeeFlows> flows = await(chain.payees()
                .flows(List.of(
                        CAST.known(),
                        CAST.fresh(),
                        CAST.frozen(),
                        CAST.sweeper(),
                        CAST.forwarder(),
                        CAST.swapper(),
                        CAST.claim(),
                        CAST.lookAlike())));

        assertThat(flows).hasSize(8).allSatisfy((payee, its) -> {
            assertThat(value(its.forwarding()).forwards()).isEqualTo(payee.equals(CAST.forwarder()));
            assertThat(value(its.swaps()).swaps()).isEqualTo(payee.equals(CAST.swapper()));
        });
        assertThat(value(flows.get(CAST.forwarder()).forwarding()).medianSeconds())
                .isBetween(30L, 60L);
        Funding swapper = value(flows.get(CAST.swapper()).funding());
        assertThat(swapper.funders())
                .containsExactly(new Flow(DEVNET.wallet("customer").address(), usd("360")));
        assertThat(swapper.exits()).extracting(Flow::amountUsd).containsExactly(usd("330"));
        assertThat(measured(flows.get(CAST.known()).funding()).method())
                .isEqualTo("transfers in blocks 0-" + DEVNET.blocks().head());
        assertThat(front.calls("eth_getLogs")).isEqualTo(2);
    }

    @Test
    void zeroValueAndFakeTokenTransfersCountForNothing() {
        Address victim = stranger();
        DEVNET.poisoner().zeroValue(victim, stranger());
        DEVNET.poisoner().fakeToken(victim, stranger(), usd("5"));

        PayeeFlows flows = await(chain.payees().flows(victim));

        assertThat(value(flows.funding())).isEqualTo(new Funding(List.of(), List.of()));
        assertThat(value(flows.forwarding())).isEqualTo(new Forwarding(false, null, null));
    }

    @Test
    void theSwapShareIsOfAllOutflow() {
        var pool = DEVNET.contracts().pool();
        Wallet trader = DEVNET.wallet();
        DEVNET.mint(trader, usd("100"));
        pool.swap(trader, usd("25"));
        trader.pays(stranger(), usd("75"));

        assertThat(value(await(chain.payees().flows(trader.address())).swaps()))
                .isEqualTo(new Swaps(false, new BigDecimal("0.25"), List.of(pool.address())));
    }

    @Test
    void aMissingReceiptLeavesOnlySwapsUnmeasured() throws Exception {
        URI forgetful =
                nodeThat((request, node) -> request.path("method").asText().equals("eth_getTransactionReceipt")
                        ? ((ObjectNode) node.apply(request)).putNull("result")
                        : node.apply(request));

        PayeeFlows flows = await(open(Profiles.LOCAL, forgetful).payees().flows(CAST.swapper()));

        assertThat(flows.swaps()).isInstanceOf(NotMeasured.class);
        assertThat(value(flows.funding()).exits()).hasSize(1);
    }

    @Test
    void whereLogsCarryNoTimeHeadersGiveTheSameAnswer() throws Exception {
        Payees untimed = open(Profiles.LOCAL, withoutLogTimes()).payees();

        for (Address payee : List.of(CAST.forwarder(), CAST.swapper())) {
            assertThat(value(await(untimed.flows(payee)).forwarding()))
                    .isEqualTo(value(await(chain.payees().flows(payee)).forwarding()));
        }
    }

    @Test
    void whereBlocksAreRegularTheirNumbersGiveTheTimesAndADaysWindow() throws Exception {
        var slow =
                new ChainProfile(31337, "local", true, Profiles.LOCAL.tokens(), null, 3, Duration.ofMinutes(6), false);
        Wallet relay = DEVNET.wallet();
        relay.approves(stranger(), usd("1"));
        for (int i = 0; i < 3; i++) {
            DEVNET.mint(relay, usd("10"));
            relay.pays(stranger(), usd("10"));
        }
        long head = DEVNET.blocks().head();

        var forwarding = measured(await(open(slow, withoutLogTimes()).payees().flows(relay.address()))
                .forwarding());

        assertThat(forwarding.value()).isEqualTo(new Forwarding(true, BigDecimal.ONE, 360L));
        assertThat(forwarding.method()).isEqualTo("transfers in blocks " + (head - 239) + "-" + head);
        assertThat(front.calls("eth_getBlockByNumber")).isEqualTo(1);
    }

    @Test
    void onANodeThatServesFewBlocksTheScanStopsEarlyAndSaysWhere() {
        front.blocksPerGetLogs(5);
        long head = DEVNET.blocks().head();

        PayeeFlows flows = await(chain.payees().flows(CAST.known()));

        assertThat(measured(flows.funding()).method()).isEqualTo("transfers in blocks " + (head - 99) + "-" + head);
        assertThat(front.calls("eth_getLogs")).isLessThanOrEqualTo(42);
    }

    @Test
    void aPayeeFloodedPastTheNodesLimitDoesNotEndTheScanOfItsGroup() {
        Wallet sender = DEVNET.wallet();
        DEVNET.mint(sender, usd("2"));
        var router = DEVNET.contracts().router();
        Address quiet = stranger();
        DEVNET.mint(quiet, usd("7"));
        sender.approves(router.address(), usd("2"));
        // Two transfers from one address in the newest block, on a node that gives one log to an answer.
        sender.calls(
                router.address(),
                "passThrough(address,address,address,address,uint256,uint256)",
                Devnet.USDC,
                sender,
                sender,
                stranger(),
                usd("1"),
                usd("1"));
        front.logsPerAnswer(1);

        var flows = await(chain.payees().flows(List.of(sender.address(), quiet)));

        assertThat(flows.get(sender.address()).funding()).isInstanceOf(NotMeasured.class);
        assertThat(value(flows.get(quiet).funding()).funders()).containsExactly(new Flow(Address.ZERO, usd("7")));
    }

    @Test
    void concurrentAskersShareScans() {
        var payees = new ArrayList<>(strangers(150));
        payees.add(CAST.forwarder());

        List<PayeeFlows> flows = together(
                payees.stream().map(payee -> chain.payees().flows(payee)).toList());

        assertThat(flows).filteredOn(its -> value(its.forwarding()).forwards()).containsExactly(flows.get(150));
        assertThat(front.calls("eth_getLogs")).isLessThanOrEqualTo(10);
    }

    @Test
    void pastItsBoundTheQueueRefusesAtOnce() {
        var asks = strangers(6000).stream().map(payee -> chain.payees().flows(payee));

        // Subscribed on the chain's thread, so that all are queued before any scan starts.
        List<PayeeFlows> flows = await(Uni.join()
                .all(asks.toList())
                .andFailFast()
                .runSubscriptionOn(chain.rpc().thread()));

        assertThat(flows)
                .filteredOn(PayeeFlows.notMeasured("too many payees are waiting to be measured")::equals)
                .hasSize(1000);
    }

    private URI withoutLogTimes() throws Exception {
        return nodeThat((request, node) -> {
            JsonNode answer = node.apply(request);
            answer.findParents("blockTimestamp").forEach(log -> ((ObjectNode) log).remove("blockTimestamp"));
            return answer;
        });
    }
}
