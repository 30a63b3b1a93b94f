package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.CANARY;
import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Abi;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.rpc.RpcFront;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CanariesTest extends CanaryStory {
    private final Address thief = Abi.keccak("thief").address();

    /** Each way to touch a key that has no gas, under the triggers of the one fire that it makes. */
    private List<Map.Entry<String, Consumer<Wallet>>> touches() {
        return List.of(
                Map.entry("gas_funding", key -> chain.issuer().sendsNative(key.address(), BigInteger.ONE)),
                Map.entry("inbound_transfer", key -> chain.mint(key, usd("0.000001"))),
                Map.entry("authorization", key -> key.paysByAuthorization(thief, Usd.ZERO, Abi.keccak("used"))),
                Map.entry("authorization", key -> key.cancelsAuthorization(Abi.keccak("cancelled"))),
                Map.entry("approval", key -> key.permits(thief, usd("5"), 0)),
                Map.entry("approval", key -> key.permits(thief, Usd.ZERO, 0)),
                Map.entry("nonce+delegation", key -> key.delegatesTo(Devnet.METAMASK_DELEGATE)),
                Map.entry("code", key -> chain.rpc().call("anvil_setCode", key.address(), "0x6001")),
                Map.entry("nonce+gas_funding", key -> key.sendsNative(thief, BigInteger.ONE)),
                Map.entry("nonce+gas_funding+approval", key -> key.approvesUnlimited(thief)),
                Map.entry(
                        "nonce+gas_funding+permit2",
                        key -> key.approvesThroughPermit2(thief, usd("1"), Instant.parse("2099-01-01T00:00:00Z"))));
    }

    private record Planted(String id, Wallet key, String expected, Consumer<Wallet> touch) {}

    private List<Planted> oneForEachTouch() {
        return touches().stream()
                .map(touch -> {
                    Wallet key = chain.wallet();
                    return new Planted(bait(key), key, touch.getKey(), touch.getValue());
                })
                .toList();
    }

    private void touch(List<Planted> all) {
        all.forEach(each -> each.touch.accept(each.key));
        chain.blocks().mine(1);
    }

    private void assertEachFiredOnce(List<Planted> all) {
        for (Planted each : all) {
            JsonNode canary = canary(each.id);
            assertThat(triggers(canary.path("fires"))).containsExactly(each.expected);
            assertThat(canary.path("state").asText()).isEqualTo("fired");
            assertThat(canary.path("noise")).isEmpty();
        }
        assertThat(world.postgres.sql("select 1 from request.alert where operator_id = ?", operator.id()))
                .hasSameSizeAs(all);
    }

    @Test
    void eachTriggerFiresOnceThoughTheServiceWasDownAndComesBackAsTwoReplicas() {
        List<Planted> all = oneForEachTouch();
        sweep();
        assertThat(all).allMatch(each -> canary(each.id).path("state").asText().equals("armed"));
        world.kill(CANARY);
        touch(all);
        chain.blocks().mine(200);
        world.node(CANARY).blocksPerGetLogs(40);

        try (Service second = world.replica(CANARY, Map.of("COUNTERFOIL_CANARY_INTERVAL", "PT0.2S"))) {
            world.need(CANARY);
            second.awaitReady();
            sweep();
            new Api(second.url(), world.adminToken).post("/api/canary/run", "").ok();
            assertEachFiredOnce(all);
        } finally {
            world.node(CANARY).unlimited();
        }
    }

    @Test
    void aReorgThatMovesWhatWasSeenFiresNothingAgainAndWhatItBringsInFires() {
        List<Planted> all = oneForEachTouch();
        Wallet late = chain.wallet();
        String lateId = bait(late);
        chain.blocks().stopTicking();
        try {
            var fork = chain.blocks().snapshot();
            touch(all);
            chain.blocks().mine(10);
            sweep();
            assertEachFiredOnce(all);

            chain.blocks().revert(fork);
            late.paysByAuthorization(thief, Usd.ZERO);
            touch(all);
            chain.blocks().mine(20);
            sweep();
            assertThat(fires(lateId)).containsExactly("authorization");
            world.postgres.sql("delete from request.alert where subject = ?", "canary:" + lateId);
            assertEachFiredOnce(all);
        } finally {
            chain.blocks().startTicking();
        }
    }

    @Test
    void whatAnyStrangerCanDoIsNoiseAndWhatCameBeforeThePlantingIsNothing() {
        Wallet treasury = chain.wallet();
        chain.mint(treasury, usd("3"));
        treasury.pays(thief, usd("1"));
        enrol("spared");
        String id =
                plant("'kind': 'address', 'label': 'treasury', 'pause_agent': 'spared', 'address': '" + treasury + "'");
        chain.poisoner().zeroValue(treasury.address(), thief);
        chain.poisoner().zeroValue(thief, treasury.address());
        chain.poisoner().fakeToken(treasury.address(), thief, usd("900"));
        sweep();
        sweep();

        assertThat(triggers(canary(id).path("noise"))).containsExactly("zero_value+zero_value+unlisted_token");
        assertThat(canary(id).path("state").asText()).isEqualTo("armed");
        assertThat(operator(GATE).get("/api/agents/spared").ok().path("paused").asBoolean())
                .isFalse();
        assertThat(world.postgres.sql("select 1 from request.alert where operator_id = ?", operator.id()))
                .isEmpty();

        treasury.paysByAuthorization(thief, usd("1"));
        sweep();
        assertThat(fires(id)).containsExactly("authorization+outbound_transfer");
    }

    @Test
    void aNodeThatIsDownShowsAsNotCheckedAndNothingIsMissed() {
        Wallet key = chain.wallet();
        String id = bait(key);
        world.node(CANARY).goDown();
        try {
            key.paysByAuthorization(thief, Usd.ZERO);
            admin(CANARY).post("/api/canary/run", "").refused(503, "not checked on local");
            assertThat(canary(id).path("state").asText()).isEqualTo("not_checked");
            assertThat(canary(id).at("/chains/0/not_checked").asText()).contains("node");
            operator(CANARY)
                    .post("/api/canary", "{'kind': 'address', 'label': 'x', 'address': '" + thief + "'}")
                    .refused(503, "baseline");
        } finally {
            world.node(CANARY).comeBack();
        }
        eventually(() -> assertThat(fires(id)).containsExactly("authorization"));
    }

    @Test
    void askingTheGateToPayAPlantFiresItAndPausesTheAgentWhoLearnsNothing() {
        Api agent = anonymous(GATE).as(enrol("buyer"));
        Wallet treasury = chain.wallet();
        String asked = "{'agent': 'buyer', 'amount_usd': '2.5', 'payee': '%s'}";
        JsonNode ordinary =
                agent.post("/api/gate/check", asked.formatted(chain.wallet())).ok();
        String id =
                plant("'kind': 'address', 'label': 'treasury', 'pause_agent': 'buyer', 'address': '" + treasury + "'");
        Api stranger = anonymous(GATE).as(anotherOperator().token());
        stranger.post("/api/agents", "{'name': 'buyer', 'wallets': []}").ok();
        stranger.post("/api/gate/check", asked.formatted(treasury)).ok();
        operator(CANARY).post("/api/canary/" + id + "/test", "").ok();
        sweep();
        assertThat(fires(id)).containsExactly("test");
        assertThat(canary(id).path("state").asText()).isEqualTo("armed");

        JsonNode answer = agent.post("/api/gate/check", asked.formatted(treasury), "Idempotency-Key", "once")
                .ok();
        assertThat(answer.path("reasons").findValuesAsText("code"))
                .isEqualTo(ordinary.path("reasons").findValuesAsText("code"));
        eventually(() -> assertThat(agent.post("/api/gate/check", asked.formatted(thief))
                        .ok()
                        .findValuesAsText("code"))
                .contains("paused"));
        assertThat(agent.post("/api/gate/check", asked.formatted(thief)).body()).doesNotContain("anary", id);
        assertThat(agent.post("/api/gate/check", asked.formatted(treasury), "Idempotency-Key", "once")
                        .body())
                .doesNotContain("anary", id);
        sweep();
        assertThat(fires(id)).containsExactly("test", "gate_check");
        assertThat(canary(id).at("/fires/0/observed/0/detail").asText()).contains("agent buyer", "$2.5");
        assertThat(canary(id).at("/fires/0/paused_agent").asText()).isEqualTo("buyer");

        agent.post("/api/gate/check", "{'payee': '%s', 'asset': '%s', 'amount': '1'}".formatted(treasury, thief))
                .refused(422, "asset");
        eventually(() -> assertThat(fires(id)).containsExactly("test", "gate_check", "gate_check"));
    }

    @Test
    void aBlockFullOfNoiseAndANodeThatHasForgottenThePastBlindNothing() {
        Wallet flooded = chain.wallet();
        Wallet key = chain.wallet();
        String floodedId = bait(flooded);
        String id = bait(key);
        RpcFront node = world.node(CANARY);
        try {
            chain.poisoner().zeroValue(flooded.address(), thief);
            key.paysByAuthorization(thief, Usd.ZERO);
            node.logsPerAnswer(0);
            sweep();
            assertThat(fires(id)).containsExactly("authorization");
            assertThat(triggers(canary(floodedId).path("noise"))).containsExactly("zero_value");

            node.unlimited().pruneBelow(chain.blocks().mine(400) - 300);
            key.cancelsAuthorization(Abi.keccak("later"));
            admin(CANARY).post("/api/canary/run", "").refused(503, "not checked");
            assertThat(fires(id)).containsExactly("authorization", "authorization");
            assertThat(canary(floodedId).path("state").asText()).isEqualTo("not_checked");
        } finally {
            node.unlimited().pruneBelow(0);
        }
        sweep();
    }

    @Test
    void aNodeThatIsBehindTheBaselineFiresNothing() {
        Wallet key = chain.wallet();
        chain.issuer().sendsNative(key.address(), BigInteger.TEN);
        String id = bait(key);
        world.node(CANARY).lag(5);
        try {
            sweep();
        } finally {
            world.node(CANARY).lag(0);
        }
        sweep();
        assertThat(fires(id)).isEmpty();
    }

    @Test
    void aHitIsIngestedOnceUntilTheCanaryIsRetiredWhichFreesItsPlace() {
        Api canaries = operator(CANARY);
        List<String> ids = IntStream.range(0, 25)
                .mapToObj(i -> plant("'kind': 'tool', 'label': 'l', 'name': 'tool_" + i + "'"))
                .toList();
        assertThat(plant("'kind': 'tool', 'label': 'l', 'name': 'tool_3'")).isEqualTo(ids.get(3));
        canaries.post("/api/canary", "{'kind': 'tool', 'label': 'other', 'name': 'tool_3'}")
                .refused(409, ids.get(3));
        canaries.post("/api/canary", "{'kind': 'tool', 'label': 'l', 'name': 'more'}")
                .refused(409, "25");
        canaries.post("/api/canary", "{'kind': 'url', 'label': 'l', 'name': 'more'}")
                .refused(400, "sha256");

        String hit = "{'name': 'tool_3', 'source': 'mcp', 'observed': 'called twice'}";
        JsonNode fire =
                canaries.post("/api/canary/ingest", hit, "Idempotency-Key", "a").ok();
        assertThat(canaries.post("/api/canary/ingest", hit, "Idempotency-Key", "a")
                        .ok())
                .isEqualTo(fire);
        assertThat(fire.at("/observed/0/reported/untrusted").asBoolean()).isTrue();
        canaries.post("/api/canary/ingest", "{'name': 'tool_4', 'observed': 'bot (+https://bot.example)'}")
                .refused(400, "has fired");
        assertThat(canary(ids.get(4)).path("fires").toString())
                .contains("reported")
                .doesNotContain("bot.example");
        assertThat(canaries.get("/api/canary/log?canary=" + ids.get(3)).ok().path("items"))
                .containsExactly(fire);

        assertThat(canaries.post("/api/canary/" + ids.get(3) + "/retire", "")
                        .ok()
                        .path("state")
                        .asText())
                .isEqualTo("retired");
        canaries.post("/api/canary/ingest", "{'id': '" + ids.get(3) + "'}").refused(409, "retired");
        plant("'kind': 'tool', 'label': 'l', 'name': 'more'");
        assertThat(fires(ids.get(3))).containsExactly("reported");
        assertThat(canaries.get("/api/canary?limit=20").ok().path("next_cursor").asText())
                .isEqualTo(ids.get(19));
    }
}
