package dev.counterfoil.acceptance.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AccessTest extends GateStory {
    @Test
    void anAgentKeyCannotChooseALaxerPolicyOrDryRunPastItsOwn() {
        var buyer = new Buyer("buyer", budget("10", ""));
        store("lax", budget("1000", ""));
        for (String choice : List.of(
                "'policy_name': 'lax'",
                "'policy_name': 'log-only'",
                "'policy': {'extends': 'none', 'constraints': []}",
                "'dry_run': true",
                "'connection': 'fresh'")) {
            buyer.key
                    .post("/api/gate/check", buyer.body(seller, "50", ", " + choice))
                    .refused(403, choice.split("'", 3)[1] + ": an agent key");
        }
        assertThat(said(buyer.asks(seller, "50", ", 'policy_name': 'buyer', 'dry_run': false")))
                .isEqualTo("block budget_exceeded");
        assertThat(said(buyer.key
                        .post("/api/gate/check", "{'payee': '%s', 'amount_usd': 50}".formatted(seller))
                        .ok()))
                .isEqualTo("block budget_exceeded");
    }

    @Test
    void anAgentKeyActsOnlyAsItsAgentAndChangesNothing() {
        var buyer = new Buyer("buyer", budget("10", ""));
        var sibling = new Buyer("sibling", budget("10", ""));
        String theirs = sibling.asks(seller, "1").path("id").asText();
        String check = "{'agent': '%s', 'payee': '" + seller + "', 'amount_usd': 1}";

        buyer.key
                .post("/api/gate/check", check.formatted(buyer.wallet.address()))
                .ok();
        for (Object other : List.of("sibling", sibling.wallet.address(), "nobody")) {
            buyer.key.post("/api/gate/check", check.formatted(other)).refused(403, "acts only as buyer");
        }
        buyer.key.get("/api/agents/sibling/budget").refused(403, "acts only as buyer");
        buyer.key.get("/api/gate/checks/" + theirs).refused(404, "no such check");
        buyer.key.get("/api/gate/policies/sibling").refused(404, "no such policy");
        assertThat(buyer.key.get("/api/gate/checks").ok().path("items").findValuesAsText("agent"))
                .containsExactly("buyer");
        buyer.key.send("PUT", "/api/gate/policies/buyer", "{'constraints': []}").refused(403, "operator token");
        buyer.key
                .send("PATCH", "/api/agents/buyer", "{'policy_name': 'log-only'}")
                .refused(403, "operator token");
        buyer.key.post("/api/agents", "{'name': 'twin'}").refused(403, "operator token");
        buyer.key.post("/api/tokens", "{}").refused(403, "operator token");
    }

    @Test
    void nobodyElseSeesAnOperatorsAgentsPoliciesOrRecords() {
        var buyer = new Buyer("buyer", budget("10", ""));
        JsonNode answer = buyer.asks(seller, "1");
        String byWallet = "{'agent': '%s', 'payee': '%s', 'amount_usd': 1}".formatted(buyer.wallet.address(), seller);
        for (Api stranger : List.of(anotherOperator(), operator.as(null), operator.as(world.postgres.adminToken()))) {
            stranger.post("/api/gate/check", buyer.body(seller, "1", "")).refused(404, "agent:");
            stranger.post("/api/gate/check", byWallet).refused(404, "agent:");
            stranger.get("/api/gate/checks/" + answer.path("id").asText()).refused(404, "no such check");
            stranger.get("/api/gate/policies/buyer").refused(404, "no such policy");
            assertThat(stranger.get("/api/agents/buyer/budget").status()).isIn(401, 403, 404);
        }
        assertThat(anotherOperator().get("/api/gate/checks").ok().path("items")).isEmpty();
        assertThat(buyer.standing()).isEqualTo("0.00 spent, 1.00 held");
    }

    @Test
    void anAuditorPagesThroughEveryRecordAndCanDoNothingElse() {
        var first = new Buyer("first", budget("100", ""));
        var second = new Buyer("second", budget("100", ""));
        List<JsonNode> given = IntStream.range(0, 7)
                .mapToObj(i -> (i % 3 == 0 ? first : second).asks(seller, "1"))
                .toList();
        Api auditor = operator.as(operator.post("/api/tokens", "{'role': 'auditor'}")
                .ok()
                .path("token")
                .asText());

        List<JsonNode> read = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page =
                    auditor.get("/api/gate/checks?limit=3&cursor=" + cursor).ok();
            page.path("items").forEach(answer -> read.add(0, answer));
            cursor = page.path("next_cursor").textValue();
        }
        assertThat(read).isEqualTo(given);
        String span = "from=%s&to=%s"
                .formatted(
                        given.get(3).path("checked_at").asText(),
                        given.get(6).path("checked_at").asText());
        assertThat(auditor.get("/api/gate/checks?agent=first&" + span).ok().path("items"))
                .containsExactly(given.get(3));
        auditor.post("/api/gate/check", first.body(seller, "1", "")).refused(403, "only reads");
        auditor.post("/api/agents/first/pause", "").refused(403, "operator token");
    }

    @Test
    void aRevokedTokenStopsWorkingAtOnceAndIsNeverTakenAsAnonymous() {
        JsonNode issued = operator.post("/api/tokens", "{'label': 'laptop'}").ok();
        Api laptop = operator.as(issued.path("token").asText());
        laptop.get("/api/agents").ok();
        String path = "/api/tokens/" + issued.path("id").asText();
        anotherOperator().send("DELETE", path, "").refused(404, "no such token");
        assertThat(operator.send("DELETE", path, "").status()).isEqualTo(204);
        laptop.get("/api/gate/policies").refused(401, "unknown or was revoked");
        assertThat(operator.get("/api/tokens").ok().path("items")).hasSize(2);
    }

    @Test
    void onlyAnAdminMakesOperatorsOrAdminsOrActsForAnotherOperator() {
        Api admin = operator.as(world.postgres.adminToken());
        String name = "{'name': 'team-" + UUID.randomUUID() + "'}";
        operator.post("/api/operators", name).refused(403, "admin token");
        operator.as(null).post("/api/operators", name).refused(401, "admin token");
        JsonNode created = admin.post("/api/operators", name).ok();
        admin.post("/api/operators", name).refused(409, "already");

        String forThem = "{'operator': '" + created.path("name").asText() + "'}";
        operator.post("/api/tokens", "{'role': 'admin'}").refused(403, "admin token");
        operator.post("/api/tokens", forThem).refused(404, "no such operator");
        assertThat(admin.as(admin.post("/api/tokens", forThem)
                                .ok()
                                .path("token")
                                .asText())
                        .get("/api/tokens")
                        .ok()
                        .path("items"))
                .hasSize(2);
    }

    @Test
    void aRepeatedEnrolmentGivesTheSameKeyWhichIsStoredNowhereInClear() {
        String key = operator.post("/api/agents", "{'name': 'buyer'}", "Idempotency-Key", "one")
                .ok()
                .path("key")
                .asText();
        assertThat(operator.post("/api/agents", "{'name': 'buyer'}", "Idempotency-Key", "one")
                        .ok()
                        .path("key")
                        .asText())
                .isEqualTo(key);
        operator.post("/api/agents", "{'name': 'buyer'}").refused(409, "already enrolled");
        assertThat(operator.get("/api/agents/buyer").ok().has("key")).isFalse();
        assertThat(world.postgres.sql("""
                        select 1 from (select body from ledger.record union all select answer from gate.idempotency
                                       union all select hash from access.token) stored
                        where position(convert_to(?, 'UTF8') in body) > 0""", key)).isEmpty();
        assertThat(world.postgres.sql("select 1 from ledger.record where kind = 'agent.enrolled'"))
                .isNotEmpty();
    }

    @Test
    void withinAnOperatorAWalletBelongsToOneAgent() {
        String enrolment = "{'name': '%s', 'wallets': ['" + chain.wallet().address() + "']}";
        operator.post("/api/agents", enrolment.formatted("first")).ok();
        operator.post("/api/agents", enrolment.formatted("second")).refused(409, "belongs to your agent first");
        anotherOperator().post("/api/agents", enrolment.formatted("second")).ok();
        assertThat(operator.get("/api/agents").ok().path("items").findValuesAsText("name"))
                .containsExactly("first");
    }
}
