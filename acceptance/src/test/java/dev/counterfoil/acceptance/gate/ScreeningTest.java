package dev.counterfoil.acceptance.gate;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Poisoner;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScreeningTest extends GateStory {
    private void hears(Buyer buyer, Address payee, String usd, String expected) {
        eventually(() -> assertThat(buyer.wouldHear(payee, usd)).isEqualTo(expected));
    }

    @Test
    void poisoningBlocksTheLookAlikeEvenAfterAMistakenPaymentUntilItsOperatorClearsIt() {
        var buyer = new Buyer("buyer", "");
        Address fake = Poisoner.lookAlikeOf(seller);
        buyer.wallet.pays(seller, usd("20"));
        chain.poisoner().zeroValue(buyer.wallet.address(), fake);
        chain.poisoner().fakeToken(buyer.wallet.address(), fake, usd("20"));
        hears(buyer, fake, "20", "block look_alike");
        assertThat(buyer.asks(fake, "20")
                        .at("/facts/familiarity/value/never_paid")
                        .asBoolean())
                .isTrue();

        buyer.wallet.pays(fake, usd("20"));
        eventually(() -> assertThat(buyer.asks(fake, "20")
                        .at("/facts/familiarity/value/paid_usd")
                        .asText())
                .isEqualTo("20.00"));
        assertThat(buyer.wouldHear(fake, "20")).isEqualTo("block look_alike");
        assertThat(buyer.wouldHear(seller, "20")).isEqualTo("allow");

        String note = "{'payee': '%s', 'note': 'Confirmed by phone'%s}";
        anotherOperator().post("/api/gate/clearances", note.formatted(fake, "")).ok();
        buyer.key.post("/api/gate/clearances", note.formatted(fake, "")).refused(403, "operator token");
        assertThat(buyer.wouldHear(fake, "20")).isEqualTo("block look_alike");
        operator.post("/api/gate/clearances", note.formatted(fake, "")).ok();
        assertThat(buyer.wouldHear(fake, "20")).isEqualTo("allow");
        operator.post("/api/gate/clearances", note.formatted(fake, ", 'cleared': false"))
                .ok();
        assertThat(buyer.wouldHear(fake, "20")).isEqualTo("block look_alike");
        assertThat(operator.get("/api/gate/clearances").ok().path("items")).hasSize(2);
    }

    @Test
    void dustThatArrivesFirstDoesNotBlockTheGenuinePayee() {
        var buyer = new Buyer("buyer", "");
        Address fake = Poisoner.lookAlikeOf(seller);
        chain.poisoner().dust(buyer.wallet.address(), fake, usd("0.01"));
        buyer.wallet.pays(seller, usd("20"));
        hears(buyer, fake, "1", "block look_alike");
        assertThat(buyer.wouldHear(seller, "20")).isEqualTo("allow");
    }

    @Test
    void aFreezeAndItsEndBothChangeAWarmAnswer() {
        var buyer = new Buyer("buyer", "");
        hears(buyer, seller, "0.05", "log new_payee_size");
        chain.freeze(seller);
        hears(buyer, seller, "0.05", "block frozen new_payee_size");
        chain.unfreeze(seller);
        hears(buyer, seller, "0.05", "log new_payee_size");
    }

    @Test
    void aNodeThatLagsBehindAnIndexedFreezeCannotCallThePayeeClean() {
        var buyer = new Buyer("buyer", "");
        chain.blocks().mine(120);
        hears(buyer, seller, "0.05", "log new_payee_size");
        world.gatesNode.lag(100);
        try {
            chain.freeze(seller);
            hears(buyer, seller, "0.05", "block freeze_not_measured new_payee_size");
        } finally {
            world.gatesNode.lag(0);
        }
        hears(buyer, seller, "0.05", "block frozen new_payee_size");
    }

    @Test
    void withTheNodeDownFactsAreNotMeasuredForColdAndThenForWarmPayees() {
        var buyer = new Buyer("buyer", "");
        hears(buyer, seller, "0.05", "log new_payee_size");
        world.gatesNode.goDown();
        world.indexersNode.goDown();
        try {
            JsonNode cold = buyer.asks(chain.wallet().address(), "0.05");
            assertThat(said(cold)).startsWith("block freeze_not_measured code_not_measured");
            for (String fact : List.of("code", "forwarding", "swaps", "funding", "claim_selector", "freeze")) {
                assertThat(cold.path("facts").path(fact).get("value").isNull())
                        .as(fact)
                        .isTrue();
                assertThat(cold.path("facts").path(fact).path("not_measured").asText())
                        .isNotBlank()
                        .doesNotContain("127.0.0.1");
            }
            eventually(() -> assertThat(buyer.wouldHear(seller, "0.05")).startsWith("block freeze_not_measured"));
        } finally {
            world.gatesNode.comeBack();
            world.indexersNode.comeBack();
        }
        hears(buyer, seller, "0.05", "log new_payee_size");
    }

    @Test
    void aPriceOfTheWholeBalanceIsNeverSimplyAllowed() {
        var buyer = new Buyer("buyer", "");
        hears(buyer, seller, "1000", "warn new_payee_size");
        operator.send(
                        "PUT",
                        "/api/gate/policies/buyer",
                        "{'constraints': [{'type': 'payment.amount_range', 'max_usd': 5}]}")
                .ok();
        assertThat(said(buyer.asks(seller, "1000"))).isEqualTo("block amount_out_of_range new_payee_size");
    }

    @Test
    void anyoneMayAskAboutARegisteredAgentByIdSlugOrWallet() {
        var wallet = chain.wallet();
        chain.mint(wallet, usd("50"));
        long id = chain.register(wallet, "Public Buyer").id();
        wallet.pays(seller, usd("5"));
        Api anyone = operator.as(null);
        String check = "{'agent': %s, 'payee': '" + seller + "', 'amount_usd': 5}";
        for (String agent : List.of(
                "" + id,
                "'" + id + "'",
                "'public-buyer'",
                "'" + wallet.address().checksummed() + "'")) {
            eventually(() -> assertThat(said(anyone.post("/api/gate/check", check.formatted(agent))
                            .ok()))
                    .isEqualTo("allow"));
        }
        JsonNode facts = anyone.get("/api/gate/facts?payee=%s&agent=%d&amount=6".formatted(seller, id))
                .ok()
                .path("facts");
        assertThat(facts.fieldNames()).toIterable().hasSize(7);
        assertThat(facts).allSatisfy(fact -> assertThat(fact.fieldNames())
                .toIterable()
                .containsExactly("value", "method", "measured_at", "block", "definition"));
        assertThat(facts.at("/familiarity/value/new_size").asBoolean()).isTrue();

        JsonNode tried = anyone.post(
                        "/api/gate/check",
                        check.formatted(id + ", 'policy': {'constraints': [" + budget("9", "") + "]}"))
                .ok();
        assertThat(said(tried)).isEqualTo("block budget_not_measured");
        assertThat(anyone.get("/api/gate/checks/" + tried.path("id").asText()).ok())
                .isEqualTo(tried);
    }
}
