package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.BLAST;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BlastTest extends WitnessStory {
    private Wallet wallet;
    private Address spender;

    @BeforeEach
    void fund() {
        world.need(BLAST);
        wallet = chain.wallet();
        spender = chain.wallet().address();
        chain.mint(wallet, usd("100"));
    }

    @AfterEach
    void mendTheNode() {
        world.node(BLAST).unlimited().lag(0).comeBack();
    }

    private JsonNode radius(Api as) {
        return as.get("/api/blast?wallet=" + wallet).ok().at("/wallets/0");
    }

    /** A column of what the Pass reads. */
    private List<String> stored(String column) {
        return world.postgres.sql("select (%s)::text from blast.wallet where operator_id = %d and record_id is not null"
                .formatted(column, operator.id()));
    }

    private static List<String> each(JsonNode radius, String field) {
        return radius.path("allowances")
                .valueStream()
                .map(allowance -> allowance.path(field).asText())
                .toList();
    }

    @Test
    void allowancesAreCappedAtTheBalanceRecordedAndGoneOnceTheirTransactionsAreSent() {
        Address other = chain.contracts().otherToken();
        wallet.calls(other, "mint(address,uint256)", wallet, 7);
        wallet.calls(other, "approve(address,uint256)", spender, 5);
        wallet.approvesUnlimited(spender);
        wallet.approves(Devnet.PERMIT2, usd("30"));
        wallet.approvesThroughPermit2(
                chain.contracts().till(), usd("80"), chain.blocks().now().plusSeconds(3600));
        wallet.approvesThroughPermit2(spender, usd("80"), chain.blocks().now().minusSeconds(60));

        JsonNode radius = radius(anonymous(BLAST));

        assertThat(each(radius, "exposed_usd")).containsExactlyInAnyOrder("100.00", "0.00", "30.00", "null");
        assertThat(radius.path("exposed_usd").asText()).isEqualTo("100.00");
        assertThat(radius.path("unlimited_to_keys").asInt()).isOne();
        assertThat(radius.at("/search/complete").asBoolean()).isTrue();
        assertThat(radius.at("/balances/2/claimed_symbol").toString()).contains("\"untrusted\":true", "\"OTHER\"");
        assertThat(radius.at("/balances/2/exposed_units").asText()).isEqualTo("5");
        assertThat(radius.at("/balances/2/usd").isNull()).isTrue();
        assertThat(world.postgres.sql("select convert_from(body, 'UTF8') from ledger.blast_record where id = '%s'"
                        .formatted(radius.path("id").asText())))
                .singleElement()
                .asString()
                .contains(radius.path("allowances").toString());

        chain.actAs(wallet.address());
        for (JsonNode revoke : radius.findValues("revoke")) {
            chain.rpc().call("eth_sendTransactionSync", ((ObjectNode) revoke).without("chain_id"));
        }
        assertThat(radius(anonymous(BLAST)).path("allowances")).isEmpty();
    }

    @Test
    void theCoinIsPricedByItsFeedAndLeftUnpricedWhenThatIsStale() {
        wallet.isSweptTo(spender);
        chain.rpc()
                .call(
                        "anvil_setBalance",
                        wallet.address(),
                        "0x" + BigInteger.TEN.pow(17).toString(16));
        chain.blocks().mine(1);

        JsonNode priced = radius(operator(BLAST));
        chain.issuer().calls(Devnet.ETH_FEED, "set(int256,uint256)", 1, 1);
        JsonNode stale = radius(operator(BLAST));
        chain.issuer().calls(Devnet.ETH_FEED, "set(int256,uint256)", 0, 0);

        assertThat(priced.path("total_usd").asText()).isEqualTo("300.00");
        assertThat(priced.at("/balances/0/price/age_seconds").asLong()).isEqualTo(60);
        assertThat(priced.path("kind").asText()).isEqualTo("delegated");
        assertThat(priced.path("sweeper_family").isTextual()).isTrue();
        assertThat(stale.path("total_usd").asText()).isEqualTo("100.00");
        assertThat(stale.at("/balances/0/usd").isNull()).isTrue();
        assertThat(stale.path("not_seen").toString()).contains("The value of ETH");
    }

    @Test
    void aCoveredWalletIsMeasuredUnaskedAfterAnApprovalButNotByANodeThatLacksIt() {
        enrol("buyer", wallet);
        eventually(() -> assertThat(stored("unlimited_to_keys")).containsExactly("0"));

        chain.blocks().mine(40);
        world.node(BLAST).lag(30);
        long block = wallet.approvesUnlimited(spender).block();
        eventually(() -> assertThat(stored("changed_at is not null")).containsExactly("true"));
        assertThat(operator(BLAST).get("/api/blast?agent=buyer").ok().toString())
                .contains("behind the index");
        assertThat(stored("changed_at is not null")).containsExactly("true");

        world.node(BLAST).lag(0);
        eventually(() -> assertThat(stored("unlimited_to_keys, changed_at is null, block >= " + block))
                .containsExactly("(1,t,t)"));
    }

    @Test
    void aLimitedScanSaysHowFarItGotGoesOnFromThereAndOwesNothingToAnEnrolment() {
        wallet.approvesUnlimited(spender);
        chain.blocks().mine(45);
        enrol("buyer", wallet);
        eventually(() -> assertThat(stored("unlimited_to_keys")).containsExactly("1"));
        world.node(BLAST).blocksPerGetLogs(3);

        JsonNode first = radius(anonymous(BLAST));
        assertThat(first.path("allowances")).isEmpty();
        assertThat(first.at("/search/complete").asBoolean()).isFalse();
        assertThat(first.at("/search/since").isTextual()).isTrue();
        assertThat(first.path("not_seen").toString()).contains("before block " + first.at("/search/since_block"));
        assertThat(each(operator(BLAST).get("/api/blast?agent=buyer").ok().at("/wallets/0"), "spender"))
                .containsExactly(spender.hex());

        eventually(
                () -> assertThat(each(radius(anonymous(BLAST)), "spender_kind")).containsExactly("plain_key"));
        // The service keeps a limit that a node has stated.
        world.kill(BLAST);
    }

    @Test
    void anEnrolledAgentIsItsOperatorsAloneAndOutlastsTheNodeAsAnOldAnswer() {
        String key = enrol("buyer", wallet);
        String path = "/api/blast?agent=buyer";
        Api api = anonymous(BLAST);
        assertThat(api.as(key).get(path).ok().path("stale").isNull()).isTrue();
        api.as(world.postgres.token(Role.AUDITOR, operator.id())).get(path).ok();
        api.as(anotherOperator().token()).get(path).refused(404, "no enrolled agent of yours");
        api.get("/api/blast?agent=" + wallet).refused(404, "no enrolled agent of yours");
        operator(BLAST).post("/api/blast/run", "").refused(403, "admin");
        admin(BLAST).post("/api/blast/run", "").ok();

        world.node(BLAST).goDown();

        JsonNode old = operator(BLAST).get(path).ok();
        assertThat(old.path("stale").asText()).contains("node");
        assertThat(old.path("age_seconds").isNumber()).isTrue();
        assertThat(old.at("/wallets/0/total_usd").asText()).isEqualTo("100.00");
        api.get("/api/blast?wallet=" + wallet).refused(503, "node");
        admin(BLAST).post("/api/blast/run", "").refused(503, "node");
    }

    @Test
    void strangersShareAnHourlyAllowanceThatTokensDoNotNeed() {
        Api api = anonymous(BLAST);
        // The next hour's start would renew it, so it is used up again at each try.
        eventually(() -> {
            world.postgres.sql("update blast.anonymous_use set wallets = 600, hour = date_trunc('hour', now(), 'UTC')");
            api.get("/api/blast?wallet=" + wallet).refused(429, "send a token");
        });
        radius(operator(BLAST));

        world.postgres.sql("update blast.anonymous_use set hour = hour - interval '1 hour'");
        radius(api);
    }

    @Test
    void badInputIsRefusedWithItsCause() {
        Map.of(
                        "",
                        "either agent or wallet",
                        "agent=1&wallet=" + wallet,
                        "either agent or wallet",
                        "wallet=0x12",
                        "40 hex digits",
                        "chain=local&wallet=eip155:1:" + wallet,
                        "on chain 1")
                .forEach((query, cause) ->
                        anonymous(BLAST).get("/api/blast?" + query).refused(400, cause));
    }
}
