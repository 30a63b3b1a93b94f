package dev.counterfoil.acceptance.gate;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

class PoliciesTest extends GateStory {
    private static final String CAP = "{'type': 'payment.amount_range', 'max_usd': %s}";

    private Api.Reply put(String name, String body) {
        return operator.send("PUT", "/api/gate/policies/" + name, body);
    }

    @Test
    void eachPutIsAVersionAndARecordedAnswerKeepsTheOneItHad() {
        var buyer = new Buyer("buyer", CAP.formatted(5));
        Api.Reply before = buyer.key.post("/api/gate/check", buyer.body(seller, "7", ""));
        store("buyer", CAP.formatted(10));
        JsonNode after = buyer.asks(seller, "7");

        assertThat(said(before.ok())).isEqualTo("block amount_out_of_range");
        assertThat(said(after)).isEqualTo("allow");
        assertThat(after.at("/policy/version").asInt()).isEqualTo(2);
        assertThat(operator.get("/api/gate/checks/" + before.ok().path("id").asText())
                        .body())
                .isEqualTo(before.body());
        assertThat(operator.get("/api/gate/policies/buyer?version=1")
                        .ok()
                        .at("/constraints/0/max_usd")
                        .asInt())
                .isEqualTo(5);
        assertThat(operator.get("/api/gate/policies").ok().path("items").findValuesAsText("name"))
                .containsExactly("balanced", "buyer", "log-only", "recommended", "strict");
    }

    @Test
    void aChangeToAParentReachesItsChildrenAndALoopIsRefused() {
        var buyer = new Buyer("buyer", "");
        store("company", CAP.formatted(10));
        put("buyer", "{'extends': 'company', 'constraints': []}").ok();
        assertThat(said(buyer.asks(seller, "7"))).isEqualTo("allow");
        store("company", CAP.formatted(5));
        assertThat(said(buyer.asks(seller, "7"))).isEqualTo("block amount_out_of_range");
        put("company", "{'extends': 'buyer', 'constraints': []}").refused(422, "extend itself");
        put("company", "{'extends': 'missing', 'constraints': []}").refused(422, "no policy missing");
    }

    @Test
    void storingABudgetKeepsTheScreening() {
        var buyer = new Buyer("buyer", "");
        put("buyer", "{'constraints': [" + budget("50", "") + "]}").ok();
        chain.freeze(seller);
        eventually(() -> assertThat(buyer.wouldHear(seller, "0.05")).startsWith("block frozen"));
    }

    @Test
    void whatIsNotUnderstoodCannotBeStoredAndBlocksACheck() {
        var buyer = new Buyer("buyer", "");
        String unknown = "{'extends': 'none', 'constraints': [{'type': 'payment.tip', 'on_fail': 'log'}]}";
        put("odd", unknown).refused(422, "constraints[0]: type");
        put("odd", "{'constraints': [{'type': 'payment.budget', 'max': 5000}]}").refused(422, "dollars or cents");
        put("odd", "{'constraints': [], 'shadwo': true}").refused(422, "shadwo: unknown field");
        put("odd", "{'constraints': ").refused(400, "not valid JSON");
        put("recommended", "{'constraints': []}").refused(409, "built in");
        assertThat(said(operator.post("/api/gate/check", buyer.body(seller, "1", ", 'policy': " + unknown))
                        .ok()))
                .isEqualTo("block unresolved_constraint");
    }

    @Test
    void shadowOnlyLogsAndLeavingItShowsWhatWouldHaveBeenBlocked() {
        var buyer = new Buyer("buyer", "");
        String policy = "{'extends': 'none', 'shadow': %s, 'constraints': [" + budget("5", "") + "]}";
        put("buyer", policy.formatted(true)).ok();
        buyer.asks(seller, "4");
        JsonNode over = buyer.asks(seller, "4");
        assertThat(said(over)).isEqualTo("log budget_exceeded");
        assertThat(over.path("would_be").asText()).isEqualTo("block");
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 8.00 held");

        JsonNode report = put("buyer", policy.formatted(false)).ok().path("shadow_report");
        assertThat(report.path("would_block").asInt()).isEqualTo(1);
        assertThat(report.at("/reasons/budget_exceeded").asInt()).isEqualTo(1);
        assertThat(report.path("newest")).containsExactly(over.path("id"));
        assertThat(said(buyer.asks(seller, "4"))).isEqualTo("block budget_exceeded");

        put("buyer", policy.formatted(true)).ok();
        assertThat(operator.get("/api/gate/policies/buyer/shadow")
                        .ok()
                        .path("would_block")
                        .asInt())
                .isZero();
    }

    @Test
    void aPauseBlocksEveryCheckUntilItIsLifted() {
        var buyer = new Buyer("buyer", budget("10", ""));
        String body = buyer.body(seller, "1", "");
        buyer.key.post("/api/gate/check", body, "Idempotency-Key", "k").ok();
        assertThat(operator.post("/api/agents/buyer/pause", "")
                        .ok()
                        .path("paused")
                        .asBoolean())
                .isTrue();

        assertThat(said(buyer.key
                        .post("/api/gate/check", body, "Idempotency-Key", "k")
                        .ok()))
                .isEqualTo("block paused");
        String byWallet = "{'agent': '%s', 'payee': '%s', 'amount_usd': 1, 'policy_name': 'log-only'}";
        assertThat(said(operator.post("/api/gate/check", byWallet.formatted(buyer.wallet.address(), seller))
                        .ok()))
                .startsWith("block paused");
        buyer.key.post("/api/agents/buyer/resume", "").refused(403, "operator token");

        operator.post("/api/agents/buyer/resume", "").ok();
        assertThat(said(buyer.asks(seller, "1"))).isEqualTo("allow");
    }

    @Test
    void aBacktestJudgesEachPaymentOnThoseBeforeItAndHoldsNothing() {
        var buyer = new Buyer("buyer", "");
        buyer.wallet.pays(seller, usd("4"));
        String tooMuch = buyer.wallet.pays(seller, usd("7")).hash().hex();
        buyer.wallet.pays(seller, usd("6"));
        buyer.comesTo("17.00 spent, 0.00 held");
        put("trial", "{'constraints': [" + budget("10", ", 'period': 'P1D'") + "]}")
                .ok();

        JsonNode report = operator.post("/api/gate/policies/trial/backtest", "{'agent': 'buyer'}")
                .ok();
        assertThat(report.path("decisions").toString()).isEqualTo("{\"allow\":1,\"log\":0,\"warn\":1,\"block\":1}");
        assertThat(report.path("flagged").findValuesAsText("code"))
                .containsExactly("budget_exceeded", "new_payee_size");
        assertThat(report.at("/flagged/0/tx_hash").asText()).isEqualTo(tooMuch);
        assertThat(buyer.standing()).isEqualTo("17.00 spent, 0.00 held");
    }
}
