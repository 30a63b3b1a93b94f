package dev.counterfoil.acceptance.gate;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BudgetsTest extends GateStory {
    @Test
    void oneTotalCoversEveryPayee() {
        var buyer = new Buyer("buyer", budget("100", ""));
        assertThat(said(buyer.asks(seller, "60"))).isEqualTo("allow");
        assertThat(said(buyer.asks(chain.wallet().address(), "60"))).isEqualTo("block budget_exceeded");
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 60.00 held");
    }

    @Test
    void ofTwoConcurrentChecksThatEachFitOnlyOneIsAllowed() {
        var buyer = new Buyer("buyer", budget("500", ""));
        buyer.wallet.pays(seller, usd("400"));
        buyer.comesTo("400.00 spent, 0.00 held");
        List<CompletableFuture<String>> both = Stream.of(1, 2)
                .map(each -> CompletableFuture.supplyAsync(() -> said(buyer.asks(seller, "80"))))
                .toList();
        assertThat(both.stream().map(CompletableFuture::join))
                .containsExactlyInAnyOrder("allow", "block budget_exceeded");
    }

    @Test
    void aRollingWindowLetsSpendGoButNeverAnOpenHold() {
        var buyer = new Buyer("buyer", budget("1", ", 'period': 'PT8S'"));
        buyer.asks(seller, "0.60");
        buyer.wallet.pays(seller, usd("0.25"));
        buyer.comesTo("0.25 spent, 0.60 held");
        buyer.comesTo("0.00 spent, 0.60 held");
        assertThat(said(buyer.asks(seller, "0.60"))).isEqualTo("block budget_exceeded");
        assertThat(said(buyer.asks(seller, "0.40"))).isEqualTo("allow");
    }

    @Test
    void aDailyRecurrenceRefusesASecondPaymentAMomentLater() {
        var buyer =
                new Buyer("buyer", "{'type': 'payment.agent_recurrence', 'frequency': 'DAILY', 'max_occurrences': 10}");
        assertThat(said(buyer.asks(seller, "1"))).isEqualTo("allow");
        assertThat(said(buyer.asks(seller, "1"))).isEqualTo("block recurrence_too_soon");

        buyer.wallet.pays(seller, usd("1"));
        buyer.comesTo("1.00 spent, 0.00 held");
        assertThat(said(buyer.asks(seller, "1"))).isEqualTo("block recurrence_too_soon");

        store("buyer", "{'type': 'payment.agent_recurrence', 'frequency': 'ON_DEMAND', 'max_occurrences': 2}");
        assertThat(said(buyer.asks(seller, "1"))).isEqualTo("allow");
        assertThat(said(buyer.asks(seller, "1"))).isEqualTo("block recurrence_exhausted");
    }

    @Test
    void aBudgetPerPayeeOrPerConnectionKeepsEachApart() {
        var buyer = new Buyer("buyer", budget("5", ", 'per': 'payee'"));
        buyer.wallet.pays(seller, usd("3"));
        buyer.comesTo("3.00 spent, 0.00 held");
        assertThat(said(buyer.asks(seller, "3"))).isEqualTo("block budget_exceeded");
        assertThat(said(buyer.asks(chain.wallet().address(), "5"))).isEqualTo("allow");

        store("buyer", budget("5", ", 'per': 'connection'"));
        assertThat(Stream.of("maps", "maps", "news")
                        .map(name -> said(operator.post(
                                        "/api/gate/check", buyer.body(seller, "4", ", 'connection': '" + name + "'"))
                                .ok())))
                .containsExactly("allow", "block budget_exceeded", "allow");
    }

    @Test
    void aBudgetPerOperatorCountsItsOtherAgentsHoldsAndSpend() {
        var first = new Buyer("first", budget("100", ""));
        var second = new Buyer("second", budget("10", ", 'per': 'operator'"));
        assertThat(second.standing()).isEqualTo("0.00 spent, 0.00 held");
        first.asks(seller, "4");
        first.wallet.pays(seller, usd("3"));
        second.comesTo("3.00 spent, 4.00 held");
        assertThat(said(second.asks(seller, "3.000001"))).isEqualTo("block budget_exceeded");
        assertThat(said(second.asks(seller, "3"))).isEqualTo("allow");
    }

    @Test
    void spendFollowsTheAgentThroughANewKeyWalletAndPolicy() {
        var buyer = new Buyer("buyer", budget("10", ""));
        buyer.wallet.pays(seller, usd("4"));
        buyer.comesTo("4.00 spent, 0.00 held");

        Wallet next = chain.wallet();
        chain.mint(next, usd("100"));
        next.pays(seller, usd("50"));
        store("monthly", budget("10", ", 'period': 'P30D'"));
        operator.send(
                        "PATCH",
                        "/api/agents/buyer",
                        "{'wallets': ['%s'], 'policy_name': 'monthly'}".formatted(next.address()))
                .ok();
        Api key = operator.as(operator.post("/api/tokens", "{'agent': 'buyer'}")
                .ok()
                .path("token")
                .asText());
        next.pays(seller, usd("5"));

        buyer.comesTo("9.00 spent, 0.00 held");
        assertThat(said(key.post("/api/gate/check", buyer.body(seller, "2", "")).ok()))
                .isEqualTo("block budget_exceeded");
    }

    @Test
    void aMoveBetweenAnAgentsOwnWalletsCostsNothing() {
        var buyer = new Buyer("buyer", budget("10", ""));
        Address savings = chain.wallet().address();
        operator.send(
                        "PATCH",
                        "/api/agents/buyer",
                        "{'wallets': ['%s', '%s']}".formatted(buyer.wallet.address(), savings))
                .ok();
        buyer.wallet.pays(savings, usd("500"));
        buyer.wallet.pays(seller, usd("1"));
        buyer.comesTo("1.00 spent, 0.00 held");

        store("buyer", "{'type': 'payment.agent_recurrence', 'frequency': 'ON_DEMAND', 'max_occurrences': 2}");
        assertThat(said(buyer.asks(seller, "1"))).isEqualTo("allow");
    }

    /** Only one chain can run here, so the other two hand their outflows to Postgres as the Gate would. */
    @Test
    void mainnetsAreSummedAndATestNetworkNeverCountsWithThem() {
        var buyer = new Buyer("buyer", budget("10", ""));
        buyer.wallet.pays(seller, usd("1"));
        for (long mainnet : List.of(1L, 8453L)) {
            world.postgres.sql("""
                    select gate.settle(?, false, null, null, array[sha256('a')], array[0], array[5::bigint], array[now()],
                        array[?::bytea], array[?::bytea], array[20000000::bigint], array[null::bytea])""", mainnet, buyer.wallet.address().bytes(), seller.bytes());
        }
        buyer.comesTo("1.00 spent, 0.00 held");
        assertThat(world.postgres.sql(
                        "select (gate.retally(operator_id, agent_id, 'agent', '', false, 0)).spent from gate.wallet where address = ?",
                        buyer.wallet.address().bytes()))
                .containsExactly("40000000");
    }

    @Test
    void aNewAgentWithNoWalletIsCoveredAtOnce() {
        store("small", budget("1", ", 'period': 'P30D'"));
        operator.post("/api/agents", "{'name': 'bare', 'policy_name': 'small'}").ok();
        JsonNode answer = operator.post(
                        "/api/gate/check",
                        "{'agent': 'bare', 'payee': '%s', 'asset': '%s', 'amount': '1000'}"
                                .formatted(seller, Devnet.USDC))
                .ok();
        assertThat(said(answer)).isEqualTo("allow");
        assertThat(answer.at("/hold/amount_usd").asText()).isEqualTo("0.001");
    }

    @Test
    void whileTheIndexIsRebuiltABudgetBlocksUntilItsWindowIsCoveredAgain() {
        var buyer = new Buyer("buyer", budget("10", ""));
        buyer.wallet.pays(seller, usd("4"));
        buyer.comesTo("4.00 spent, 0.00 held");
        world.indexersNode.goDown();
        try {
            Instant outage = Instant.now();
            buyer.wallet.pays(seller, usd("5"));
            eventually(() -> assertThat(chain.blocks().now()).isAfter(outage.plusSeconds(2)));
            chain.blocks().mine(200);
            world.postgres.sql("delete from chain.cursor");
            world.indexersNode.latency(Duration.ofSeconds(1)).comeBack();
            eventually(() -> assertThat(buyer.wouldHear(seller, "1")).isEqualTo("block budget_not_measured"));
        } finally {
            world.indexersNode.latency(Duration.ZERO).comeBack();
        }
        buyer.comesTo("9.00 spent, 0.00 held");
    }
}
