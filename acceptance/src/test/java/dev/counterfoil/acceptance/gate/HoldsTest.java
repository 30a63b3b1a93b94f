package dev.counterfoil.acceptance.gate;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Mined;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HoldsTest extends GateStory {
    private static final Bytes32 FIRST = new Bytes32("0x" + "11".repeat(32));
    private static final Bytes32 SECOND = new Bytes32("0x" + "22".repeat(32));

    private List<String> openHolds() {
        return operator.get("/api/gate/holds").ok().path("items").findValuesAsText("id");
    }

    private static String id(JsonNode answer) {
        return answer.at("/hold/id").asText();
    }

    @Test
    void aRetryUnderANewNonceCountsBothAndATransferSettlesOnlyItsOwn() {
        var buyer = new Buyer("buyer", budget("1", ""));
        JsonNode first = buyer.asks(seller, "0.002", ", 'nonce': '" + FIRST + "'");
        JsonNode second = buyer.asks(seller, "0.002", ", 'nonce': '" + SECOND + "'");
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 0.004 held");

        Mined paid = buyer.wallet.paysByAuthorization(seller, usd("0.002"), SECOND);
        buyer.comesTo("0.002 spent, 0.002 held");
        assertThat(openHolds()).containsExactly(id(first));
        assertThat(operator.get("/api/gate/checks?tx_hash=" + paid.hash()).ok().path("items"))
                .containsExactly(second);
    }

    @Test
    void oneTransferSettlesOneOfTwoEqualHolds() {
        var buyer = new Buyer("buyer", budget("10", ""));
        buyer.asks(seller, "2");
        JsonNode later = buyer.asks(seller, "2");
        buyer.wallet.pays(seller, usd("2"));
        buyer.comesTo("2.00 spent, 2.00 held");
        assertThat(openHolds()).containsExactly(id(later));
    }

    @Test
    void anAllowedPaymentIsRefusedUntilItIsOnChain() {
        var buyer = new Buyer("buyer", budget("10", ""));
        buyer.asks(seller, "2");
        assertThat(buyer.asks(seller, "2")
                        .at("/facts/familiarity/value/never_paid")
                        .asBoolean())
                .isTrue();
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 4.00 held");
    }

    @Test
    void aReorgReopensTheHoldAndThePaymentMinedAgainCountsOnce() {
        var buyer = new Buyer("buyer", budget("10", ""));
        JsonNode allowed = buyer.asks(seller, "3", ", 'nonce': '" + FIRST + "'");
        var fork = chain.blocks().snapshot();
        buyer.wallet.paysByAuthorization(seller, usd("3"), FIRST);
        buyer.comesTo("3.00 spent, 0.00 held");

        chain.blocks().revert(fork);
        buyer.comesTo("0.00 spent, 3.00 held");
        assertThat(openHolds()).containsExactly(id(allowed));

        buyer.wallet.paysByAuthorization(seller, usd("3"), FIRST);
        buyer.comesTo("3.00 spent, 0.00 held");
    }

    @Test
    void anExpiredHoldLapsesOnlyOnceTheChainIsIndexedPastIt() {
        var buyer = new Buyer("buyer", budget("10", ""));
        world.indexersNode.goDown();
        try {
            Instant expiry = Instant.now().plusSeconds(3);
            String until = ", 'valid_before': " + expiry.getEpochSecond();
            buyer.asks(seller, "1", until);
            buyer.asks(seller, "2", until);
            buyer.wallet.pays(seller, usd("2"));
            eventually(() -> {
                assertThat(chain.blocks().now()).isAfter(expiry.plusSeconds(6));
            });
            assertThat(buyer.standing()).isEqualTo("0.00 spent, 3.00 held");
        } finally {
            world.indexersNode.comeBack();
        }
        buyer.comesTo("2.00 spent, 0.00 held");
    }

    @Test
    void aRecheckReplacesItsHoldButAnAgentKeyCannotShrinkOne() {
        var buyer = new Buyer("buyer", budget("10", ""));
        String nonce = ", 'nonce': '" + FIRST + "'";
        String first = id(buyer.asks(seller, "8", nonce));
        JsonNode again = buyer.asks(seller, "9", nonce + ", 'hold': '" + first + "'");
        assertThat(again.at("/hold/replaces").asText()).isEqualTo(first);
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 9.00 held");

        String named = nonce + ", 'hold': '" + id(again) + "'";
        assertThat(said(buyer.asks(seller, "11", named))).isEqualTo("block budget_exceeded");
        assertThat(said(buyer.asks(chain.wallet().address(), "9", named))).isEqualTo("block budget_exceeded");
        buyer.asks(seller, "0.50", named);
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 9.50 held");

        operator.post("/api/gate/check", buyer.body(seller, "1", named)).ok();
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 1.50 held");
    }

    @Test
    void anAgentKeyReplacesNoHoldWhenTwoWalletsCouldEachUseTheNonce() {
        var buyer = new Buyer("buyer", budget("10", ""));
        operator.send(
                        "PATCH",
                        "/api/agents/buyer",
                        "{'wallets': ['%s', '%s']}"
                                .formatted(
                                        buyer.wallet.address(), chain.wallet().address()))
                .ok();
        eventually(() -> assertThat(buyer.wouldHear(seller, "8")).isEqualTo("allow"));
        String nonce = ", 'nonce': '" + FIRST + "'";
        String named = nonce + ", 'hold': '" + id(buyer.asks(seller, "8", nonce)) + "'";
        assertThat(said(buyer.asks(seller, "8", named))).isEqualTo("block budget_exceeded");
        assertThat(said(operator.post("/api/gate/check", buyer.body(seller, "8", named))
                        .ok()))
                .isEqualTo("allow");
    }

    @Test
    void anAgentKeyCannotPassOffANewPaymentAsARecheck() {
        var buyer = new Buyer("buyer", budget("10", ""));
        String named = ", 'hold': '" + id(buyer.asks(seller, "10")) + "'";
        assertThat(said(buyer.asks(seller, "10", named))).isEqualTo("block budget_exceeded");
        assertThat(said(buyer.asks(seller, "10", named + ", 'nonce': '" + FIRST + "'")))
                .isEqualTo("block budget_exceeded");
    }

    @Test
    void anAllowedPaymentStillCountsIfItsWalletIsRemovedBeforeItLands() {
        var buyer = new Buyer("buyer", budget("10", ""));
        buyer.asks(seller, "4");
        operator.send("PATCH", "/api/agents/buyer", "{'wallets': []}").ok();
        Instant removed = Instant.now();
        eventually(() -> assertThat(chain.blocks().now()).isAfter(removed.plusSeconds(1)));
        buyer.wallet.pays(seller, usd("100"));
        buyer.wallet.pays(seller, usd("4"));
        buyer.comesTo("4.00 spent, 0.00 held");
    }

    @Test
    void aCheckUnderAPolicyWithNoBudgetIsHeldForThoseThatCountItsSpend() {
        var capped = new Buyer("capped", budget("10", ""));
        operator.post("/api/gate/check", capped.body(seller, "3", ", 'policy_name': 'log-only'"))
                .ok();
        assertThat(capped.standing()).isEqualTo("0.00 spent, 3.00 held");

        var free = new Buyer("free", "");
        assertThat(free.asks(seller, "0.25").hasNonNull("hold")).isFalse();
        store("capped", budget("10", ", 'per': 'operator'"));
        free.asks(seller, "0.50");
        assertThat(capped.standing()).isEqualTo("0.00 spent, 3.50 held");
    }

    @Test
    void aRepeatThatComesAfterAHoldsLifeIsJudgedAfresh() {
        var buyer = new Buyer("buyer", budget("10", ""));
        String body = buyer.body(seller, "6", "");
        String first = id(buyer.key
                .post("/api/gate/check", body, "Idempotency-Key", "order-1")
                .ok());
        world.postgres.sql(
                "update gate.idempotency set answer = ledger.first_id(now() - interval '11 minutes')::text::bytea where answer = ?::text::bytea",
                first);
        assertThat(said(buyer.key
                        .post("/api/gate/check", body, "Idempotency-Key", "order-1")
                        .ok()))
                .isEqualTo("block budget_exceeded");
    }

    @Test
    void onlyItsOperatorReleasesAHoldAndADryRunMakesNone() {
        var buyer = new Buyer("buyer", budget("10", ""));
        assertThat(buyer.wouldHear(seller, "10")).isEqualTo("allow");
        String hold = "/api/gate/holds/" + id(buyer.asks(seller, "10"));

        buyer.key.send("DELETE", hold, "").refused(403, "operator token");
        anotherOperator().send("DELETE", hold, "").refused(404, "no such open hold");
        assertThat(anotherOperator().get("/api/gate/holds").ok().path("items")).isEmpty();
        assertThat(operator.send("DELETE", hold, "").status()).isEqualTo(204);
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 0.00 held");
    }

    @Test
    void aCheckRepeatedUnderItsIdempotencyKeyHoldsOnce() {
        var buyer = new Buyer("buyer", budget("10", ""));
        List<JsonNode> repeats = IntStream.range(0, 8)
                .parallel()
                .mapToObj(i -> buyer.key
                        .post("/api/gate/check", buyer.body(seller, "3", ""), "Idempotency-Key", "order-1")
                        .ok())
                .toList();
        assertThat(repeats).containsOnly(repeats.get(0));
        buyer.key
                .post("/api/gate/check", buyer.body(seller, "4", ""), "Idempotency-Key", "order-1")
                .ok();
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 7.00 held");
    }

    @Test
    void afterAnyMixOfChecksPaymentsAndReleasesTheRunningTotalsEqualAFreshCount() {
        var buyer = new Buyer("buyer", budget("1000", ", 'period': 'P1D'"));
        var random = new Random(11);
        List<JsonNode> open = new ArrayList<>();
        Usd spent = Usd.ZERO;
        for (int step = 1; step <= 60; step++) {
            var amount = new Usd(step * 1000L + random.nextInt(1000));
            int action = open.isEmpty() ? 0 : random.nextInt(5);
            if (action <= 1) {
                open.add(buyer.asks(seller, amount.toString()));
            } else if (action == 2) {
                operator.send("DELETE", "/api/gate/holds/" + id(open.remove(random.nextInt(open.size()))), "");
            } else {
                Usd paid = action == 3
                        ? amount
                        : usd(open.remove(random.nextInt(open.size()))
                                .path("amount_usd")
                                .asText());
                buyer.wallet.pays(seller, paid);
                spent = spent.plus(paid);
            }
        }
        Usd held = open.stream()
                .map(answer -> usd(answer.path("amount_usd").asText()))
                .reduce(Usd.ZERO, Usd::plus);
        buyer.comesTo(spent + " spent, " + held + " held");
        world.postgres.sql("delete from gate.tally");
        assertThat(buyer.standing()).isEqualTo(spent + " spent, " + held + " held");
    }
}
