package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.WATCH;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Mined;
import dev.counterfoil.devnet.Poisoner;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class WatchTest extends WatchStory {
    @Test
    void aSteadyAgentHasNoLineUntilItIsDrainedAndItsOperatorClosesTheIncident() {
        paysAsUsual();
        enrol("buyer", buyer);
        JsonNode steady = scored(USUAL);
        assertThat(steady.path("level").asText()).isEqualTo("none");
        assertThat(each(steady.path("payments"), "level"))
                .startsWith("none")
                .endsWith("unscored")
                .containsOnly("none", "unscored");
        assertThat(steady.path("incidents")).isEmpty();
        assertThat(alerts()).isEmpty();

        buyer.approvesUnlimited(seller.address());
        Mined drain = isDrained();
        JsonNode drained = scored(USUAL + 1);
        JsonNode line = drained.at("/payments/0");
        assertThat(drained.path("level").asText()).isEqualTo("major");
        assertThat(line.path("tx_hash").asText()).isEqualTo(drain.hash().hex());
        assertThat(each(line.path("reasons"), "code")).contains("large_amount", "new_plain_key", "recent_approval");
        assertThat(each(line.path("reasons"), "detail"))
                .anyMatch(detail -> detail.contains("$990.00 that the wallet held"));
        assertThat(world.postgres.sql(
                        "select convert_from(body, 'utf8') from ledger.record where id = ?::uuid",
                        line.path("id").asText()))
                .singleElement()
                .asString()
                .contains(drain.hash().hex(), "\"major\"");
        assertThat(alerts()).containsExactlyInAnyOrder("major_line", "incident.drain");

        Api watch = operator(WATCH);
        assertThat(watch.get("/api/score?agent=buyer&lines=true").ok().path("payments"))
                .containsExactly(line);
        JsonNode own = watch.get("/api/score").ok().path("own");
        assertThat(own.path("lines")).containsExactly(line);
        assertThat(own.at("/rates/payments").asInt()).isEqualTo(USUAL + 1);
        String cursor = watch.get("/api/score?agent=buyer&limit=1")
                .ok()
                .path("next_cursor")
                .asText();
        assertThat(watch.get("/api/score?agent=buyer&cursor=" + cursor).ok().path("payments"))
                .isEqualTo(steady.path("payments"));

        String close = "/api/score/incidents/" + drained.at("/incidents/0/id").asText() + "/close";
        watch.post(close, "{'note': '" + "x".repeat(5000) + "'}").refused(400, "note");
        JsonNode closed = watch.post(close, "{'note': 'key rotated'}").ok();
        assertThat(closed.path("state").asText()).isEqualTo("closed");
        assertThat(closed.at("/note/text").asText()).isEqualTo("key rotated");
        assertThat(watch.post(close, "{'note': 'key rotated'}").ok()).isEqualTo(closed);
        watch.post(close, "{'note': 'never happened'}").refused(409, "already closed");
        assertThat(scored(USUAL + 1).at("/counts/open_incidents").asInt()).isZero();
        assertThat(each(
                        watch.get("/api/score/incidents?agent=buyer&state=closed")
                                .ok()
                                .path("items"),
                        "kind"))
                .containsExactly("drain");
    }

    @Test
    void payingAPlantedLookAlikeIsALossUnlessTheOperatorClearedIt() {
        enrol("buyer", buyer);
        Address other = chain.wallet().address();
        Address planted = Poisoner.lookAlikeOf(seller.address());
        Address cleared = Poisoner.lookAlikeOf(other);
        operator(GATE)
                .post("/api/gate/clearances", "{'payee': '%s', 'note': 'ours'}".formatted(cleared))
                .ok();
        buyer.pays(seller, usd("1"));
        buyer.pays(other, usd("1"));
        for (Address lookAlike : List.of(planted, cleared)) {
            chain.poisoner().zeroValue(buyer.address(), lookAlike);
            buyer.pays(lookAlike, usd("1"));
        }

        JsonNode incidents = scored(4).path("incidents");
        assertThat(each(incidents, "kind")).containsExactly("poisoning_loss");
        assertThat(each(incidents, "payee")).containsExactly(planted.hex());
        assertThat(alerts()).containsExactly("incident.poisoning_loss");
    }

    @Test
    void anEnrolledAgentsResultsAreItsOperatorsAlone() {
        Api anyone = anonymous(WATCH);
        paysAsUsual();
        isDrained();
        Api ownKey = anyone.as(enrol("buyer", buyer));
        Api siblingsKey = anyone.as(enrol("sibling"));
        Api auditor = anyone.as(world.postgres.token(Role.AUDITOR, operator.id()));
        String id = scored(USUAL + 1).at("/incidents/0/id").asText();
        String incident = "/api/score/incidents/" + id;

        for (Api reader : List.of(ownKey, auditor)) {
            scored(reader, "buyer", USUAL + 1);
            assertThat(reader.get("/api/score/incidents").body()).contains(id);
            reader.get(incident).ok();
            reader.post(incident + "/close", "{'note': 'fine'}").refused(403, "operator");
        }
        Api rival = anyone.as(anotherOperator().token());
        for (Api stranger : List.of(anyone, rival, siblingsKey, admin(WATCH))) {
            stranger.get("/api/score?agent=buyer").refused(404, "no enrolled agent of yours");
            stranger.get("/api/score/withdrawn?agent=" + buyer).refused(404, "no enrolled agent of yours");
            assertThat(stranger.get(incident)).isEqualTo(stranger.get("/api/score/incidents/" + UUID.randomUUID()));
            assertThat(stranger.get("/api/score/incidents").ok().toString()).doesNotContain(id);
            assertThat(stranger.get("/api/score").ok().toString()).doesNotContain("buyer");
        }
        rival.post(incident + "/close", "{'note': 'fine'}").refused(404, "no such incident");
        rival.post("/api/score/run", "").refused(403, "admin");
    }

    @Test
    void aRegistrationIsScoredInPublicOnceItIsRankedAndAnAdminClosesItsIncident() {
        buyer.pays(seller, usd("1"));
        long id = chain.register(buyer, "public").id();
        Api anyone = anonymous(WATCH);
        eventually(() -> anyone.get("/api/score?agent=" + id).refused(404, "the Watch covers L7 and above"));

        paysAsUsual();
        Mined drain = isDrained();
        JsonNode report = scored(anyone, id, USUAL + 1);
        assertThat(report.path("level").asText()).isEqualTo("major");
        assertThat(each(anyone.get("/api/score").ok().path("lines"), "tx_hash"))
                .contains(drain.hash().hex());
        assertThat(anyone.get("/q/metrics").body())
                .contains("counterfoil_watch_public_scores", "counterfoil_watch_lag_seconds");

        String close = "/api/score/incidents/" + report.at("/incidents/0/id").asText() + "/close";
        operator(WATCH).post(close, "{'note': 'not mine'}").refused(403, "admin");
        assertThat(admin(WATCH)
                        .post(close, "{'note': 'a planned move'}")
                        .ok()
                        .path("state")
                        .asText())
                .isEqualTo("closed");
    }

    @Test
    void aBadParameterIsNamed() {
        Api watch = operator(WATCH);
        enrol("buyer");
        watch.get("/api/score?agent=buyer&cursor=x").refused(400, "cursor");
        watch.get("/api/score?agent=buyer&lines=yes").refused(400, "lines");
        watch.get("/api/score?chain=1").refused(400, "chain");
        watch.get("/api/score/incidents?state=shut").refused(400, "state");
        watch.get("/api/score/incidents/7").refused(400, "id");
        assertThat(scored(0).path("level").asText()).isEqualTo("unscored");
    }
}
