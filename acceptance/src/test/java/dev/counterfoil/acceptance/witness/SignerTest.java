package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.SIGNER;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Answers;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Scripts;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.client.Payer;
import dev.counterfoil.client.Refused;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class SignerTest extends PayStory {
    @Test
    void anAgentWithNoKeyBuysFromTheOfficialSellerAndEachStepIsRecorded() {
        JsonNode paid = signer.post(X402, seller.challenge()).ok();
        assertThat(budget()).containsExactly("0.00", "0.01");
        assertThat(seller.buy(paid)).isEqualTo(200);

        JsonNode settled = awaitState(paid, "settled");
        assertThat(paid()).isEqualTo(usd("0.01"));
        eventually(() -> assertThat(budget()).containsExactly("0.01", "0.00"));
        assertThat(operator(GATE)
                        .get("/api/gate/checks?tx_hash="
                                + settled.path("tx_hash").asText())
                        .ok()
                        .at("/items/0/id"))
                .isEqualTo(settled.at("/gate/check"));
        assertThat(world.postgres.sql(
                        "select kind from ledger.signer_record where operator_id = ? order by id", operator.id()))
                .containsExactly("wallet.set", "payment.asked", "payment.signed", "payment.settled");
    }

    @Test
    void twoHundredCentsOverTwoSignersAgainstADollarSettleExactlyOneHundred() {
        try (Service second = world.replica(SIGNER, Map.of()).awaitReady()) {
            String challenge = seller.challenge();
            List<Api> signers = List.of(signer, new Api(second.url(), key));
            List<Integer> statuses = Answers.atOnce(200, i -> {
                Api.Reply reply = signers.get(i % 2).post(X402, challenge);
                return reply.status() == 200 ? seller.buy(reply.json()) : reply.status();
            });

            assertThat(statuses)
                    .containsOnly(200, 403)
                    .filteredOn(status -> status == 200)
                    .hasSize(100);
            assertThat(paid()).isEqualTo(usd("1"));
            eventually(() -> assertThat(budget()).containsExactly("1.00", "0.00"));

            policy("{'constraints': [" + BUDGET.replace("1.00", "2.00") + "]}");
            assertThat(Answers.atOnce(20, i -> signers.get(i % 2)
                                    .post(X402, challenge, "Idempotency-Key", "one")
                                    .ok()
                                    .path("header_value"))
                            .stream()
                            .distinct())
                    .hasSize(1);
            assertThat(budget()).containsExactly("1.00", "0.01");
        }
    }

    @Test
    void theJavaClientBuysAndTransfersAndARepeatPaysNothingMore() throws IOException, InterruptedException {
        var payer = new Payer(URI.create(signer.url()), key);
        var request = HttpRequest.newBuilder(URI.create(seller.url() + "/cent")).build();
        String to = seller.payee().hex();

        assertThat(payer.send(request, "first").statusCode()).isEqualTo(200);
        assertThat(payer.send(request, "first").statusCode()).isEqualTo(402);
        assertThat(payer.send(request, "second").statusCode()).isEqualTo(200);
        String hash = payer.transfer(to, new BigDecimal("0.25"), "USDC", "third");

        assertThat(chain.rpc()
                        .call("eth_getTransactionReceipt", hash)
                        .path("status")
                        .asText())
                .isEqualTo("0x1");
        assertThat(payer.transfer(to, new BigDecimal("0.25"), "USDC", "third")).isEqualTo(hash);
        assertThatThrownBy(() -> payer.transfer(to, new BigDecimal("0.26"), "USDC", "third"))
                .hasMessageContaining("another payment");
        assertThatThrownBy(() -> payer.transfer(to, BigDecimal.TEN, "USDC", "fourth"))
                .isInstanceOfSatisfying(
                        Refused.class, refused -> assertThat(refused.code()).isEqualTo("denied"));
        assertThat(paid()).isEqualTo(usd("0.27"));
    }

    @Test
    void aGreedySellerGetsNothingThatItShouldNot() {
        assertThat(seller.buy(signer.post(X402, seller.challenge()).ok())).isEqualTo(200);
        eventually(() -> assertThat(budget()).containsExactly("0.01", "0.00"));
        String real = seller.payee().hex();
        String lookAlike = real.substring(0, 8) + "7a".repeat(14) + real.substring(36);

        ask("10000", "49990000").refused(403, "budget");
        eventually(() -> ask(real, lookAlike).refused(403, "looks like"));
        ask("eip155:31337", "eip155:8453").refused(403, "network \"eip155:8453\"");
        ask("exact", "upto").refused(403, "scheme \"upto\"");
        ask(Devnet.USDC.hex(), real).refused(403, "token \"" + real);
        ask("USD Coin", "USDC").refused(403, "name \"USDC\"");
        assertThat(budget()).containsExactly("0.01", "0.00");

        JsonNode forAYear = ask("60,", "31536000,").ok();
        assertThat(Instant.ofEpochSecond(
                        authorization(forAYear.path("header_value").asText())
                                .path("validBefore")
                                .asLong()))
                .isBefore(Instant.now().plus(Duration.ofMinutes(5)));
        assertThat(tablesHolding(List.of("token=hush"))).isEmpty();
    }

    @Test
    void nothingIsSignedWithoutABudgetThatCanBlockOrWithoutTheGate() {
        for (String lax : List.of(
                "{'constraints': []}",
                "{'shadow': true, 'constraints': [" + BUDGET + "]}",
                "{'constraints': [" + BUDGET.replace("}", ", 'on_fail': 'warn'}") + "]}",
                "{'constraints': [" + BUDGET.replace("}", ", 'on_unmeasured': 'log'}") + "]}",
                "{'constraints': [" + BUDGET.replace("}", ", 'per': 'payee'}") + "]}")) {
            policy(lax);
            ask().refused(403, "nothing is signed unless");
        }
        policy("{'constraints': [" + BUDGET + "]}");
        operator(GATE).post("/api/agents/buyer/pause", "").ok();
        ask().refused(403, "paused");
        operator(GATE).post("/api/agents/buyer/resume", "").ok();
        operator(GATE).send("PATCH", "/api/agents/buyer", "{'wallets': []}").ok();
        ask().refused(403, "no longer enrolled");

        try (Service cutOff = world.replica(
                        SIGNER, Map.of("COUNTERFOIL_SIGNER_GATE_URL", "http://127.0.0.1:" + Product.freePort()))
                .awaitReady()) {
            new Api(cutOff.url(), key).post(X402, seller.challenge()).refused(503, "the Gate did not answer");
        }
        assertThat(operator(GATE).get("/api/gate/holds").ok().path("items")).isEmpty();
    }

    @Test
    void onlyTheChainEndsASignedHold() {
        Wallet own = chain.wallet();
        chain.mint(own, usd("1"));
        operator(GATE)
                .post("/api/agents/buyer/wallets", "{'address': '" + own.address() + "'}")
                .ok();
        awaitAllowed(seller.payee());
        JsonNode paid = ask("10000", "500000", "60,", "1,").ok();
        String hold = paid.at("/payment/gate/check").asText();
        String nonce = paid.at("/payment/order/nonce").asText();
        String recheck = "{'agent': 'buyer', 'payee': '%s', 'amount_usd': '0.01', 'hold': '%s', 'nonce': '%s'"
                .formatted(seller.payee(), hold, nonce);

        operator(GATE).send("DELETE", "/api/gate/holds/" + hold, "").refused(409, "until the chain");
        anonymous(GATE)
                .as(key)
                .post("/api/gate/check", recheck + ", 'signing': {'wallet': '" + wallet + "', 'approved': []}}")
                .refused(403, "only the proxy and the signer");
        JsonNode beside = operator(GATE).post("/api/gate/check", recheck + "}").ok();
        assertThat(beside.at("/hold/replaces").isNull()).isTrue();
        own.paysByAuthorization(seller.payee(), usd("0.01"), Bytes32.parse(nonce));
        eventually(() -> assertThat(budget()).containsExactly("0.01", "0.50"));

        awaitState(paid, "expired");
        assertThat(chain.blocks().now())
                .isAfter(Instant.parse(paid.at("/payment/valid_before").asText()));
        eventually(() -> assertThat(budget()).containsExactly("0.01", "0.00"));
    }

    @Test
    void anImportedKeyPaysAndItsCancellationFreesTheHold() {
        String label = UUID.randomUUID().toString();
        Wallet outside = chain.wallet(label);
        Child sealed = Scripts.node("keystore.mjs", "seal", Scripts.secretOf(label), "pässword");
        assertThat(sealed.exitCode()).as("%s", sealed).isZero();
        String wanted = "{'agent': 'importer', 'password': 'pässword', 'keystore': " + sealed.out() + "}";
        Api importer = signer.as(newAgent("importer"));

        operator(SIGNER)
                .post("/api/pay/wallets", wanted.replace("pässword", "wrong"))
                .refused(400, "does not open");
        operator(SIGNER)
                .post("/api/pay/wallets", wanted.replace("importer", "buyer"))
                .refused(409, "already has");
        assertThat(funded(wanted)).isEqualTo(outside.address());
        var paid = new AtomicReference<JsonNode>();
        eventually(() -> paid.set(importer.post(X402, seller.challenge()).ok()));
        outside.cancelsAuthorization(
                Bytes32.parse(paid.get().at("/payment/order/nonce").asText()));

        signer = importer;
        awaitState(paid.get(), "cancelled");
        assertThat(operator(GATE).get("/api/gate/holds").ok().path("items")).isEmpty();
    }

    @Test
    void enrollingAnAddressGivesNoClaimToItsKeyOrItsPayments() {
        String payment = ask().ok().path("id").asText();
        signer.as(newAgent("neighbour")).get("/api/pay/payments/" + payment).refused(404, "no such");
        signer.post(X402, "{'connection': 'shop', 'payment_required': " + challenge() + "}")
                .refused(403, "only the proxy");
        signer.post("/api/pay/wallets", "{'agent': 'buyer'}").refused(403, "operator");

        operator = anotherOperator();
        policy("{'constraints': [" + BUDGET + "]}");
        String rival = newAgent("buyer");
        operator(GATE)
                .post("/api/agents/buyer/wallets", "{'address': '" + wallet + "'}")
                .ok();
        signer.as(rival).post(X402, seller.challenge()).refused(403, "no wallet here");
        operator(SIGNER).get("/api/pay/payments/" + payment).refused(404, "no such");
        assertThat(operator(SIGNER).get("/api/pay/payments").ok().path("items")).isEmpty();
    }

    @Test
    void aTransferThatCouldBeReadTwoWaysIsRefused() {
        String transfer = "{'to': '" + seller.payee() + "', 'amount': %s, 'token': '%s'}";
        signer.post("/api/pay/transfer", transfer.formatted("'5'", "USDC")).refused(400, "write \"5.00\"");
        signer.post("/api/pay/transfer", transfer.formatted("'0,5'", "USDC")).refused(400, "amount");
        signer.post("/api/pay/transfer", transfer.formatted("'0.0000001'", "USDC"))
                .refused(400, "6 decimal places");
        signer.post("/api/pay/transfer", transfer.formatted("'0.0'", "USDC")).refused(400, "above zero");
        signer.post("/api/pay/transfer", transfer.formatted("'1.0'", "DOGE")).refused(403, "DOGE");

        signer.post("/api/pay/transfer", transfer.formatted("0.05", "usdc")).ok();
        signer.post("/api/pay/transfer", transfer.formatted("'20000'", Devnet.USDC))
                .ok();
        assertThat(paid()).isEqualTo(usd("0.07"));
    }
}
