package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.PASS;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.devnet.Wallet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PassPrivacyTest extends PassStory {
    private static final String PUBLICATION = "/api/pass/publication?agent=";

    @Test
    void anEnrolledAgentsPassAndItsRevocationShowToNoStranger() {
        Wallet wallet = withHabit(chain.wallet());
        Api stranger = anonymous(PASS).as(anotherOperator().token());
        List<String> questions =
                List.of("/api/pass?agent=secret", "/api/pass?agent=" + wallet, "/api/pass/badge.svg?agent=" + wallet);
        eventually(() -> stranger.get(questions.get(0)).refused(404, "check the spelling"));
        List<Api.Reply> before = questions.stream().map(stranger::get).toList();

        Api agent = anonymous(PASS).as(enrol("secret", wallet));
        Api sibling = anonymous(PASS).as(enrol("sibling"));
        Api auditor = anonymous(PASS).as(world.postgres.token(Role.AUDITOR, operator.id()));
        JsonNode pass = holding(agent, "secret");

        assertThat(claims(pass).registration()).isNull();
        assertThat(claims(pass).toString()).contains("no registration").doesNotContain("secret");
        assertThat(id(holding(auditor, wallet))).isEqualTo(id(pass));
        assertThat(questions.stream().map(stranger::get)).containsExactlyElementsOf(before);
        sibling.get(questions.get(0)).refused(404, "agent");
        stranger.get("/api/pass?agent=" + claims(pass).sub()).refused(404, "no published Pass");
        agent.send("PUT", PUBLICATION + "secret", "").refused(403, "operator");
        stranger.send("PUT", PUBLICATION + "secret", "").refused(404, "agent");

        operator(GATE)
                .send("PATCH", "/api/agents/secret", "{'wallets': ['%s', '%s']}".formatted(wallet, chain.wallet()))
                .ok();

        await(
                agent,
                "secret",
                newer ->
                        newer.path("holds").asBoolean() && newer.path("wallets").size() == 2);
        assertThat(revoked(agent, pass)).contains("wallets_changed");
        assertThat(Stream.of(anonymous(PASS), stranger, sibling))
                .allMatch(other -> revoked(other, pass).isEmpty());
        assertThat(stranger.get("/api/pass/revocations?sub=" + claims(pass).sub())
                        .body())
                .contains(id(pass));
    }

    @Test
    void aPublishedPassIsFoundByItsWalletUntilItIsMadePrivateAgain() {
        Wallet wallet = withHabit(chain.wallet());
        enrol("secret", wallet);
        holding(operator(PASS), "secret");

        String sub = operator(PASS)
                .send("PUT", PUBLICATION + "secret", "")
                .ok()
                .path("sub")
                .asText();

        JsonNode pass = holding(anonymous(PASS), wallet);
        assertThat(id(holding(anonymous(PASS), sub))).isEqualTo(id(pass));
        assertThat(pass.toString()).doesNotContain("secret", operator.name());
        anonymous(PASS).get("/api/pass?agent=secret").refused(404, "agent");

        operator(PASS).send("DELETE", PUBLICATION + "secret", "").ok();

        anonymous(PASS).get("/api/pass?agent=" + wallet).refused(404, "agent");
        eventually(() -> assertThat(revoked(anonymous(PASS), pass)).contains("unpublished"));
        assertThat(world.postgres.sql(
                        "select id from ledger.pass_record where operator_id = ? and kind = 'pass_publication'",
                        operator.id()))
                .hasSize(2);
    }

    @Test
    void anEnrolmentShadowsNeitherAWalletsOwnPassNorARegistrations() {
        Wallet wallet = withHabit(chain.wallet());
        enrol("grouped", wallet, chain.wallet());
        String grouped = operator(PASS)
                .send("PUT", PUBLICATION + "grouped", "")
                .ok()
                .path("sub")
                .asText();
        holding(anonymous(PASS), grouped);
        operator = anotherOperator();
        enrol("alone", wallet);
        String alone = operator(PASS)
                .send("PUT", PUBLICATION + "alone", "")
                .ok()
                .path("sub")
                .asText();
        await(anonymous(PASS), wallet, pass -> pass.path("sub").asText().equals(alone));

        chain.register(wallet, "a" + UUID.randomUUID());
        wallet.pays(seller, usd("1"));

        await(anonymous(PASS), wallet, pass -> pass.hasNonNull("registration"));
        anonymous(PASS).get("/api/pass?agent=" + grouped).refused(404, "no published Pass");
        operator(PASS).send("PUT", PUBLICATION + "alone", "").refused(409, "bound to a registration");
    }

    @Test
    void aRemovedWalletLendsNoPaymentAndHidesNoDrain() {
        Wallet idle = chain.wallet();
        enrol("borrower", idle, withHabit(chain.wallet()));
        Wallet drained = withHabit(chain.wallet());
        Wallet whale = chain.wallet();
        chain.mint(whale, usd("4000"));
        whale.pays(seller, usd("4000"));
        drained.pays(chain.wallet(), usd("950"));
        enrol("hider", drained, whale);
        holding(operator(PASS), "borrower");
        await(operator(PASS), "hider", pass -> pass.toString().contains("No harm incident is open."));

        keepOnly("borrower", idle);
        keepOnly("hider", drained);

        await(operator(PASS), "borrower", pass -> pass.toString().contains("It has no counted payment to score."));
        await(operator(PASS), "hider", pass -> pass.toString().contains("Open harm incidents: 1."));
    }

    @Test
    void anEnrolmentThatRemovedAWalletGivesWayToOneThatNeverDid() {
        Wallet wallet = withHabit(chain.wallet());
        enrol("earlier", wallet, chain.wallet());
        keepOnly("earlier", wallet);
        operator(PASS).send("PUT", PUBLICATION + "earlier", "").ok();
        holding(anonymous(PASS), wallet);

        operator = anotherOperator();
        enrol("own", wallet);
        String own = operator(PASS)
                .send("PUT", PUBLICATION + "own", "")
                .ok()
                .path("sub")
                .asText();

        await(anonymous(PASS), wallet, pass -> pass.path("sub").asText().equals(own));
    }

    private void keepOnly(String agent, Wallet wallet) {
        operator(GATE)
                .send("PATCH", "/api/agents/" + agent, "{'wallets': ['%s']}".formatted(wallet))
                .ok();
    }
}
