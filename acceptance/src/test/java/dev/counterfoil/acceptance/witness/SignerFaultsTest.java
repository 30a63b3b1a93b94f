package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.SIGNER;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.database.ServiceRole;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SignerFaultsTest extends PayStory {
    private static final String TRANSFER = "/api/pay/transfer";

    /** Where the signer is waiting when it dies. */
    enum Step {
        STORING_THE_NONCE,
        ASKING_THE_GATE,
        RECORDING_THE_SIGNATURE,
        HEARING_THE_FACILITATOR
    }

    @Test
    void killedAtEachStepItPaysOnceAndFreesNothing() throws SQLException {
        Usd expected = Usd.ZERO;
        for (Step step : Step.values()) {
            try (Service victim = world.replica(SIGNER, Map.of()).awaitReady()) {
                killAt(step, victim);
            }
            eventually(() -> signer.post(TRANSFER, transfer(), "Idempotency-Key", step.name())
                    .ok());

            Usd total = expected.plus(usd("0.10"));
            assertThat(paid()).as("%s", step).isEqualTo(total);
            eventually(() -> assertThat(budget()).containsExactly(total.toString(), "0.00"));
            expected = total;
        }
    }

    private void killAt(Step step, Service victim) throws SQLException {
        Usd before = paid();
        try (Connection table = world.postgres.connect();
                Connection budgets = world.postgres.connect()) {
            table.setAutoCommit(false);
            budgets.setAutoCommit(false);
            switch (step) {
                case STORING_THE_NONCE -> run(table, "lock table ledger.signer_record");
                case HEARING_THE_FACILITATOR -> seller.once("stall");
                default -> run(budgets, "select gate.lock_budgets(array[" + operator.id() + "])");
            }
            var answer = CompletableFuture.supplyAsync(
                    () -> new Api(victim.url(), key).post(TRANSFER, transfer(), "Idempotency-Key", step.name()));
            switch (step) {
                case STORING_THE_NONCE -> awaitWaiting("%pay.payment%");
                case HEARING_THE_FACILITATOR ->
                    eventually(() -> assertThat(paid()).isGreaterThan(before));
                default -> awaitWaiting("%lock_usage%");
            }
            if (step == Step.RECORDING_THE_SIGNATURE) {
                run(table, "select from pay.payment where state = 'asked' for update");
                budgets.rollback();
                awaitWaiting("%lock_payments%");
            }
            victim.process().kill();
            assertThatThrownBy(answer::join).hasCauseInstanceOf(IOException.class);
        }
        if (step != Step.STORING_THE_NONCE) {
            eventually(() -> assertThat(budget().stream().map(Usd::parse).reduce(Usd.ZERO, Usd::plus))
                    .isEqualTo(before.plus(usd("0.10"))));
        }
    }

    @Test
    void aFacilitatorThatTimesOutAfterBroadcastingIsPaidOnceEvenWithNoIdempotencyKey() {
        world.node(SIGNER).goDown();
        try {
            seller.once("lose");
            Api.Reply lost = signer.post(TRANSFER, transfer());
            lost.refused(502, "stays held");
            Api.Reply again = signer.post(TRANSFER, transfer());
            again.refused(502, "stays held");
            assertThat(again.json().path("id")).isEqualTo(lost.json().path("id"));
            assertThat(again.json().path("state").asText()).isEqualTo("signed");
            world.node(SIGNER).comeBack();

            JsonNode settled = awaitState(lost.json(), "settled");
            assertThat(signer.post(TRANSFER, transfer()).ok().path("tx_hash")).isEqualTo(settled.path("tx_hash"));
            assertThat(paid()).isEqualTo(usd("0.10"));
            signer.post(TRANSFER, transfer()).ok();
            assertThat(paid()).isEqualTo(usd("0.20"));
        } finally {
            world.node(SIGNER).comeBack();
        }
    }

    @Test
    void aPaymentWhoseLogTheNodeDropsIsNeverCalledExpiredAndKeepsItsHold() {
        world.node(ServiceRole.INDEXER)
                .loseLogs(log -> log.toString().contains(wallet.hex().substring(2)));
        world.node(SIGNER).loseLogs(log -> true);
        try {
            JsonNode unused = ask("60,", "1,").ok();
            String brief = seller.challenge().replaceFirst("\"maxTimeoutSeconds\":\\d+", "\"maxTimeoutSeconds\":1");
            JsonNode used = signer.post(X402, brief).ok();
            ObjectNode payment = (ObjectNode) Json.read(
                    Base64.getDecoder().decode(used.path("header_value").asText()), JsonNode.class);
            new Api(seller.url(), null)
                    .post(
                            "/facilitator/settle",
                            "{'paymentPayload': %s, 'paymentRequirements': %s}"
                                    .formatted(payment, payment.path("accepted")))
                    .ok();
            JsonNode later = ask("60,", "17,").ok();

            awaitState(unused, "expired");
            awaitState(later, "expired");
            awaitState(used, "signed");
            eventually(() -> assertThat(budget()).containsExactly("0.00", "0.01"));
            world.node(SIGNER).loseLogs(log -> false);
            awaitState(used, "settled");
            awaitState(ask("60,", "1,").ok(), "expired");
            eventually(() -> assertThat(budget()).containsExactly("0.00", "0.01"));
        } finally {
            world.node(ServiceRole.INDEXER).loseLogs(log -> false);
            world.node(SIGNER).loseLogs(log -> false);
        }
    }

    @Test
    void itWillNotStartUnderAnotherPassphrase() {
        try (Service wrong = world.replica(
                SIGNER, Map.of("COUNTERFOIL_SIGNER_PASSPHRASE_FILE", World.fileOf("not the passphrase of the rest")))) {
            assertThat(wrong.process().exitCode()).isNotZero();
            assertThat(wrong.process().toString()).contains("does not open it");
        }
    }

    private String transfer() {
        return "{'to': '" + seller.payee() + "', 'amount': '0.10', 'token': 'USDC'}";
    }

    private void awaitWaiting(String query) {
        eventually(() -> assertThat(world.postgres.sql(
                        "select pid from pg_stat_activity where wait_event_type = 'Lock' and query like ?", query))
                .isNotEmpty());
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
