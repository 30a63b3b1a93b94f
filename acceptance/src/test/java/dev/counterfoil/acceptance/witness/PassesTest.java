package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.PASS;
import static dev.counterfoil.devnet.Devnet.usd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.devnet.Wallet;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PassesTest extends PassStory {
    @Test
    void joseAcceptsARankedAgentsPassAndItsRecordGivesTheBytesThatWereSigned() {
        Registration agent = registered();
        Api anyone = anonymous(PASS);
        JsonNode pass = holding(anyone, agent.owner().address());
        String jws = pass.path("jws").asText();

        Child accepted = jose(anyone.url(), jws);
        assertThat(accepted.exitCode()).as(accepted.toString()).isZero();
        Pass claims = Json.read(accepted.out().getBytes(UTF_8), Pass.class);
        assertThat(claims.sub()).isEqualTo("eip155:31337/erc721:" + Devnet.IDENTITY + "/" + agent.id());
        assertThat(claims.wallets()).containsExactly(agent.owner().address());
        assertThat(claims.exp() - claims.iat()).isEqualTo(3 * 3600);
        assertThat(jose(
                                anyone.url(),
                                anyone.get("/api/pass/revocations")
                                        .ok()
                                        .path("jws")
                                        .asText())
                        .exitCode())
                .isOne();

        List<String> recorded = world.postgres.sql("""
                select replace((r.body #> '{content,claims}')::text, '"checks":null', '"checks":' || convert_from(p.body, 'utf8'))
                from (select convert_from(body, 'utf8')::json body from ledger.pass_record where id = ?::uuid) r
                join ledger.part p on p.digest = decode(r.body #>> '{parts,0}', 'base64')""", id(pass));
        assertThat(recorded).containsExactly(new String(Base64.getUrlDecoder().decode(jws.split("\\.", -1)[1]), UTF_8));

        Api.Reply badge = anyone.get("/api/pass/badge.svg?agent=" + agent.id());
        assertThat(badge.type()).startsWith("image/svg+xml");
        assertThat(badge.body()).containsPattern(">holds, \\d{4}-.* UTC<").doesNotContain("script");
        assertThat(badge.body() + pass).doesNotContainPattern("(?i)safe|verified|trust");
    }

    @Test
    void eachTurnOnTheChainRevokesThePassAndAlerts() {
        Api anyone = anonymous(PASS);
        List<Registration> agents = Stream.generate(this::registered).limit(4).toList();
        List<JsonNode> passes =
                agents.stream().map(agent -> holding(anyone, agent.id())).toList();

        chain.freeze(agents.get(0).owner().address());
        agents.get(1).owner().approvesUnlimited(chain.wallet().address());
        agents.get(2).owner().pays(chain.wallet(), usd("4900"));
        world.postgres.sql(
                "update blast.wallet set measured_at = measured_at - interval '13 hours' where wallet = ?",
                (Object) agents.get(3).owner().address().bytes());

        showing(anyone, agents.get(0).id(), "no_freeze failed");
        showing(anyone, agents.get(1).id(), "no_unlimited_approval failed");
        showing(
                anyone,
                agents.get(2).id(),
                "no_open_incident failed",
                "newest_payment_in_character failed",
                "no_recent_incident failed",
                "month_in_character failed");
        showing(anyone, agents.get(3).id(), "no_unlimited_approval not_checked");
        for (JsonNode pass : passes) {
            assertThat(revoked(anyone, pass)).contains("check_turned");
            assertThat(world.postgres.sql("""
                    select r.kind from request.alert a join ledger.pass_record r on r.id = a.record_id where event = ?""", id(pass))).containsExactly("pass_revocation");
        }

        chain.unfreeze(agents.get(0).owner().address());
        holding(anyone, agents.get(0).id());
        JsonNode first = anyone.get("/api/pass?agent=" + agents.get(0).id() + "&id=" + id(passes.get(0)))
                .ok();
        assertThat(first.path("revoked").asBoolean()).isTrue();
        assertThat(first.path("holds").asBoolean()).isFalse();
    }

    @Test
    void aSaleRevokesTheRenewedPassAndTheOneBeforeAndTheBuyerStartsWithout() {
        Api anyone = anonymous(PASS);
        Registration agent = registered();
        JsonNode first = holding(anyone, agent.id());
        ObjectNode aged = Json.MAPPER
                .<ObjectNode>valueToTree(claims(first))
                .put("iat", claims(first).iat() - 7200);
        world.postgres.sql(
                "with aged as (update pass.issued set jws = ? where jti = ?::uuid returning subject)"
                        + " update pass.agent set due_at = now() where subject in (select subject from aged)",
                Jws.of(Pass.TYPE, aged, world.passKey).compact(),
                id(first));
        JsonNode renewed = await(anyone, agent.id(), pass -> !id(pass).equals(id(first)));
        assertThat(revoked(anyone, first)).isEmpty();

        agent.transferTo(chain.wallet());
        agent.setUri(Registration.uriNaming("b" + UUID.randomUUID()));

        showing(anyone, agent.id(), "recent_payment failed");
        assertThat(revoked(anyone, first)).contains("owner_changed");
        assertThat(revoked(anyone, renewed)).contains("owner_changed");
    }

    @Test
    void aNodeThatFailsRevokesNothingUntilTheIndexShowsAFreeze() {
        Wallet wallet = withHabit(chain.wallet());
        enrol("shopper", wallet);
        JsonNode pass = holding(operator(PASS), "shopper");
        world.node(PASS).goDown();
        try {
            admin(PASS).post("/api/pass/run", "").ok();
            assertThat(id(holding(operator(PASS), "shopper"))).isEqualTo(id(pass));
            chain.freeze(wallet.address());
            showing(operator(PASS), "shopper", "no_freeze not_checked");
        } finally {
            world.node(PASS).comeBack();
        }
        eventually(() -> {
            admin(PASS).post("/api/pass/run", "").ok();
            assertThat(operator(PASS).get("/api/pass?agent=shopper").body())
                    .contains("is frozen by the issuer of USDC");
        });
    }

    @Test
    void aRegistrationThatNeverPaidHasNoPassAndBadRequestsAreRefused() {
        Api anyone = anonymous(PASS);
        long idle = chain.register(chain.wallet(), "idle").id();

        eventually(() -> anyone.get("/api/pass?agent=" + idle).refused(404, "not ranked"));
        assertThat(anyone.get("/api/pass/badge.svg?agent=" + idle).body()).contains(">none, ");
        anyone.get("/api/pass/badge.svg?agent=nobody").refused(404, "agent");
        anyone.get("/api/pass").refused(400, "agent");
        anyone.get("/api/pass?agent=enrolled:%00").refused(404, "sub");
        anyone.get("/api/pass/revocations?sub=%00").refused(400, "sub");
        operator(PASS).post("/api/pass/run", "").refused(403, "admin");
        operator(PASS)
                .send("DELETE", "/api/pass/keys/" + world.passKey.verifyingKey().id(), "")
                .refused(403, "admin");
    }

    @Test
    void aFullQuotaWithholdsNoPassAndBadgesLeaveHalfOfIt() {
        long agent = registered().id();
        holding(anonymous(PASS), agent);
        String fill = "insert into request.registration select 1, generate_series(1, ?) on conflict do nothing";
        try {
            world.postgres.sql(fill, 500);
            world.postgres.sql("delete from request.registration where chain_id <> 1 and token_id = ?", agent);
            assertThat(anonymous(PASS).get("/api/pass/badge.svg?agent=" + agent).type())
                    .startsWith("image/svg+xml");
            assertThat(world.postgres.sql(
                            "select 1 from request.registration where chain_id <> 1 and token_id = ?", agent))
                    .isEmpty();

            world.postgres.sql(fill, 1000);
            operator(PASS).get("/api/pass?agent=" + agent).ok();
        } finally {
            world.postgres.sql("delete from request.registration where chain_id = 1");
        }
    }

    @Test
    void whatAStoppedServiceLeavesUnreadRevokesOnlyThePassesThatItTouches() {
        List<Wallet> wallets =
                Stream.generate(() -> withHabit(chain.wallet())).limit(3).toList();
        List<String> names = List.of("payer", "approver", "idle");
        for (int i = 0; i < names.size(); i++) {
            enrol(names.get(i), wallets.get(i));
        }
        names.forEach(name -> holding(operator(PASS), name));
        world.kill(ServiceRole.WATCH);
        world.kill(ServiceRole.BLAST);

        wallets.get(0).pays(chain.wallet(), usd("4900"));
        wallets.get(1).approvesUnlimited(chain.wallet().address());
        world.postgres.sql("update watch.cursor set fresh_at = fresh_at - interval '1 minute'");
        world.postgres.sql("update blast.cursor set followed_at = followed_at - interval '1 minute'");

        eventually(() -> {
            String age = "update chain.%s set time = now() - interval '1 minute' where wallet = ?";
            world.postgres.sql(
                    age.formatted("transfer"), (Object) wallets.get(0).address().bytes());
            world.postgres.sql(
                    age.formatted("approval"), (Object) wallets.get(1).address().bytes());
            assertThat(operator(PASS).get("/api/pass?agent=payer").body()).contains("payments are not being scored");
            assertThat(operator(PASS).get("/api/pass?agent=approver").body())
                    .contains("approvals are not being measured");
        });
        holding(operator(PASS), "idle");
    }
}
