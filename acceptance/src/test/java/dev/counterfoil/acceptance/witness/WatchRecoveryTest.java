package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.WATCH;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Mined;
import dev.counterfoil.devnet.Wallet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WatchRecoveryTest extends WatchStory {
    @Test
    void aKillInMidCommitAndTwoReplicasAfterItScoreEachPaymentOnce() throws SQLException {
        paysAsUsual();
        enrol("buyer", buyer);
        scored(USUAL);
        runs();
        try (var holder = world.postgres.connect();
                var statement = holder.createStatement()) {
            statement.execute("begin; lock table ledger.watch_record in share mode");
            isDrained();
            eventually(() -> assertThat(
                            world.postgres.sql(
                                    "select pid from pg_locks where relation = 'ledger.watch_record'::regclass and not granted"))
                    .isNotEmpty());
            world.kill(WATCH);
            buyer.pays(seller, usd("1"));
        }
        assertThat(alerts()).isEmpty();

        try (var replica = world.replica(WATCH, Map.of())) {
            world.need(WATCH);
            var second = new Api(replica.awaitReady().url(), world.adminToken);
            var racing = CompletableFuture.runAsync(
                    () -> second.post("/api/score/run", "").ok());
            buyer.pays(seller, usd("1"));
            runs();
            racing.join();
            assertThat(scored(USUAL + 3).path("incidents")).hasSize(1);
        }
        assertThat(recordedScores()).isEqualTo(USUAL + 3);
        assertThat(alerts()).containsExactlyInAnyOrder("major_line", "incident.drain");
    }

    @Test
    void aReorgedPaymentIsWithdrawnWithItsIncidentAndForgottenByTheScorer() {
        paysAsUsual();
        enrol("buyer", buyer);
        var before = chain.blocks().snapshot();
        Wallet thief = chain.wallet();
        Mined drain = buyer.pays(thief, usd("950"));
        scored(USUAL + 1);

        long height = chain.blocks().head();
        chain.blocks().revert(before);
        chain.blocks().mine((int) (height - chain.blocks().head()) + 2);
        JsonNode after = scored(USUAL);
        assertThat(after.path("level").asText()).isEqualTo("none");
        assertThat(after.path("last_line_at").isNull()).isTrue();
        assertThat(after.at("/counts/major").asInt()).isZero();
        assertThat(each(after.path("incidents"), "state")).containsExactly("withdrawn");
        JsonNode withdrawn = withdrawn();
        assertThat(each(withdrawn, "cause")).containsExactly("reorg");
        assertThat(withdrawn.at("/0/payment/tx_hash").asText())
                .isEqualTo(drain.hash().hex());

        buyer.pays(thief, usd("900"));
        assertThat(each(scored(USUAL + 1).path("incidents"), "state")).containsExactly("open", "withdrawn");
    }

    @Test
    void aRebuiltIndexAndNewWalletsLoseAndDoubleNoVerdict() {
        paysAsUsual();
        Wallet thief = chain.wallet();
        buyer.pays(thief, usd("950"));
        enrol("buyer", buyer);
        JsonNode before = scored(USUAL + 1);
        List<String> records = records();

        List<String> epoch = world.postgres.sql("select epoch from watch.cursor");
        // It can lose a deadlock to any reader.
        eventually(() -> assertThatNoException().isThrownBy(() -> world.postgres.sql("drop schema chain cascade")));
        eventually(() ->
                assertThat(world.postgres.sql("select epoch from watch.cursor")).isNotEqualTo(epoch));
        assertThat(scored(USUAL + 1).path("payments")).isEqualTo(before.path("payments"));

        for (List<Wallet> wallets : List.of(List.of(buyer, thief), List.of(thief))) {
            ownsOnly(wallets);
            assertThat(scored(USUAL + 1).path("incidents")).isEqualTo(before.path("incidents"));
        }
        assertThat(records()).isEqualTo(records);
        assertThat(alerts()).containsExactlyInAnyOrder("major_line", "incident.drain");
    }

    @Test
    void aTransferThatTurnsUpLateOverturnsAVerdictInTheOpen() {
        Address landlord = chain.wallet().address();
        long early = chain.blocks().head();
        paysAsUsual();
        buyer.pays(landlord, usd("950"));
        enrol("buyer", buyer);
        assertThat(scored(USUAL + 1).path("level").asText()).isEqualTo("major");

        turnUp(early, 1, landlord, 950, "1 hour");
        JsonNode after = scored(USUAL + 2);
        assertThat(after.path("level").asText()).isNotEqualTo("major");
        assertThat(each(after.path("incidents"), "state")).containsExactly("withdrawn");
        assertThat(each(withdrawn(), "cause")).containsOnly("earlier_history");
        assertThat(withdrawn().findValuesAsText("level")).contains("major");
    }

    @Test
    void aLongPastIsScoredOverSeveralRoundsAndAlertsNobody() {
        long early = chain.blocks().mine(2);
        enrol("buyer", buyer);
        scored(0);
        int many = 21_000;
        turnUp(early - 1, many, seller.address(), 1, "3 days");
        turnUp(early, 1, chain.wallet().address(), 950, "2 days");

        JsonNode report = operator(WATCH).get("/api/score?agent=buyer").ok();
        assertThat(report.at("/counts/payments").asInt()).isEqualTo(many + 1);
        assertThat(recordedScores()).isEqualTo(many + 1);
        assertThat(report.path("level").asText()).isEqualTo("major");
        assertThat(each(report.path("incidents"), "state")).containsExactly("open");
        assertThat(alerts()).isEmpty();
    }

    /** Does what the indexer does on finding payments behind its cursor, and has the Watch look. */
    private void turnUp(long block, int payments, Address payee, long dollars, String ago) {
        world.postgres.sql(
                """
                with found as (
                    insert into chain.transfer (chain_id, block, log_index, time, outgoing, wallet, counterparty, token, usd, units, tx_hash)
                    select 31337, ?, 100 + n, now() - ?::interval, true, ?, ?, ?, usd, usd, sha256(uuid_send(gen_random_uuid()))
                    from generate_series(1, ?) n, cast(? as bigint) usd returning wallet)
                update chain.tracked set revision = nextval('maintenance.serial') where wallet in (table found)""",
                block,
                ago,
                buyer.address().bytes(),
                payee.bytes(),
                Devnet.USDC.bytes(),
                payments,
                dollars * 1_000_000);
        runs();
    }

    private void ownsOnly(List<Wallet> wallets) {
        List<String> quoted = wallets.stream().map(wallet -> "'" + wallet + "'").toList();
        operator(GATE)
                .send("PATCH", "/api/agents/buyer", "{'wallets': " + quoted + "}")
                .ok();
        eventually(() -> assertThat(world.postgres.sql(
                        "select cardinality(present_wallets) from watch.agent where operator_id = ? and scored",
                        operator.id()))
                .containsExactly(Integer.toString(wallets.size())));
    }

    private JsonNode withdrawn() {
        return operator(WATCH).get("/api/score/withdrawn?agent=buyer").ok().path("items");
    }

    private int recordedScores() {
        return Integer.parseInt(world.postgres.sql("""
                select sum(json_array_length(convert_from(body, 'utf8')::json #> '{content, payments}'))
                from ledger.watch_record where operator_id = ? and kind = 'watch.scores'""", operator.id()).get(0));
    }
}
