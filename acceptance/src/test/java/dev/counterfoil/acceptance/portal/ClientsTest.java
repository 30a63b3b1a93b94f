package dev.counterfoil.acceptance.portal;

import static dev.counterfoil.devnet.Devnet.usd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Scripts;
import dev.counterfoil.acceptance.Seller;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.client.Counterfoil;
import dev.counterfoil.client.Refused;
import dev.counterfoil.core.decision.Claim;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.decision.RiskBand;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Poisoner;
import dev.counterfoil.devnet.Wallet;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Demo.Shared.class)
class ClientsTest {
    private final String nobody = "http://127.0.0.1:" + Product.freePort();

    @Test
    void theOfficialX402ClientWithTheHookPaysAKnownSellerAndRefusesALookAlike(Demo demo) {
        Wallet wallet = demo.chain.wallet("hooked buyer");
        Address payee = demo.chain.wallet().address();
        demo.chain.mint(wallet, usd("5"));
        wallet.pays(payee, usd("1"));
        String key = demo.enrol("hooked", wallet.address());
        try (Seller known = Seller.start("x402-seller.mjs", Product.freePort(), demo.chain, payee);
                Seller lookAlike =
                        Seller.start("x402-seller.mjs", Product.freePort(), demo.chain, Poisoner.lookAlikeOf(payee))) {
            var given = Map.of(
                    "url",
                    demo.text("/url"),
                    "token",
                    key,
                    "key",
                    Scripts.secretOf("hooked buyer"),
                    "known",
                    known.url(),
                    "lookAlike",
                    lookAlike.url(),
                    "usdc",
                    Devnet.USDC.checksummed(),
                    "nobody",
                    nobody,
                    "wallets",
                    Map.of(
                            "steady",
                            demo.text("/agents/steady/wallet"),
                            "drained",
                            demo.text("/agents/drained/wallet")));
            JsonNode seen = Demo.printed(Scripts.node("x402-clients.mjs", new String(Json.write(given), UTF_8)));

            assertThat(List.of(
                            seen.path("known").asText(),
                            seen.path("downButWaived").asText()))
                    .containsOnly("200");
            assertThat(seen.path("lookAlike").asText()).contains("block: the payee looks like");
            assertThat(seen.path("down").asText()).contains("the Gate did not answer");
            assertThat(seen.at("/unpriced/reason").asText()).contains("dollar value");
            assertThat(seen.at("/twoPrices/reason").asText()).contains("malformed");
            assertThat(seen.path("flaws")).hasToString("[200,403,403,403,403,403,403]");
            assertThat(seen.path("unpricedButWaived").asText()).isEqualTo("pays");
            assertThat(List.of(wallet.balance(), demo.chain.balanceOf(lookAlike.payee())))
                    .containsExactly(usd("3.98"), Usd.ZERO);
            assertThat(seen.path("passes").toString().replace("\"", ""))
                    .isEqualTo(
                            "{unpaid:200,holds:200,fails:403,unknown:403,otherChain:403,twoHeaders:403,twoPayers:403,otherIssuer:403,issuerDown:503}");
        }
    }

    @Test
    @Tag("full")
    void thePythonClientChecksDecidesAndPays(Demo demo) {
        String key = purchaser(demo, "python");
        Address wallet = Address.parse(new Api(demo.text("/signer_url"), demo.operator.token())
                .post("/api/pay/wallets", "{'agent': 'python'}")
                .ok()
                .path("address")
                .asText());
        demo.chain.mint(wallet, usd("50"));
        demo.awaitHistory("python");
        Child tests = Child.start(
                "python",
                Map.of(
                        "PYTHONPATH",
                        "" + Product.home().resolve("clients/python"),
                        "PYTHONDONTWRITEBYTECODE",
                        "1",
                        "COUNTERFOIL_URL",
                        demo.text("/url"),
                        "COUNTERFOIL_TOKEN",
                        key,
                        "SIGNER",
                        demo.text("/signer_url"),
                        "KNOWN",
                        demo.text("/payees/known"),
                        "FROZEN",
                        demo.text("/payees/frozen"),
                        "NOBODY",
                        nobody),
                List.of("python3", "" + Product.home().resolve("acceptance/src/test/python/test_client.py")));

        assertThat(tests.exitCode()).as("%s", tests).isZero();
        assertThat(demo.chain.balanceOf(wallet)).isEqualTo(usd("49.90"));
        assertThat(demo.operator.get("/api/decisions/export?agent=python").body())
                .contains("from python", "KeyError");
    }

    @Test
    void theJavaClientChecksDecidesAndVerifies(Demo demo) throws IOException, InterruptedException {
        var client = new Counterfoil(URI.create(demo.text("/url")), purchaser(demo, "java"));
        UUID checked = client.check(demo.text("/payees/known"), usd("0.01")).id();
        assertThatThrownBy(() -> client.check(demo.text("/payees/frozen"), usd("0.01")))
                .isInstanceOf(Refused.class)
                .hasMessageContaining("frozen");
        assertThatThrownBy(() -> new Counterfoil(URI.create(nobody), "key").check(demo.text("/payees/known"), usd("1")))
                .isInstanceOf(IOException.class);

        String effect = "{'operation': 'pay', 'target': 'shop', 'amount': '5', 'currency': 'USDC'}";
        var send = Decision.send("by-java", RiskBand.UNDER_10)
                .claiming(read(
                        "{'intent': 'buy', 'inputs': {}, 'authority': 'purchasing', 'expiry': '2100-01-01T00:00:00Z', 'expected_state_delta': "
                                + effect + "}",
                        Claim.class));
        String proposal = "{'inputs': {}, 'action': " + effect + "}";
        assertThatThrownBy(
                        () -> client.decide(send, read(proposal.replace("5", "6"), Proposal.class), () -> "too much"))
                .isInstanceOf(Refused.class);
        assertThat(client.decide(Decision.defer("later", RiskBand.UNDER_10), null, () -> "too soon"))
                .isEmpty();
        assertThat(client.decide(send, read(proposal, Proposal.class), () -> "from java"))
                .hasValue("from java");
        assertThat(demo.operator.get("/api/decisions/export?agent=java").body())
                .contains("from java")
                .doesNotContain("too much", "too soon");

        assertThat(new String(
                        client.verify(
                                        checked,
                                        NoteKey.parseAll(
                                                demo.operator.get("/log/keys").body()))
                                .record(),
                        UTF_8))
                .contains("gate.check");
        KeySet keys =
                KeySet.read(demo.operator.get("/.well-known/afg-pass-keys.json").ok());
        Function<String, Jws> passOf = agent -> new Jws(
                demo.operator.get("/api/pass?agent=" + agent).ok().path("jws").asText());
        assertThat(client.verify(passOf.apply("steady"), keys).wallets())
                .containsExactly(Address.parse(demo.text("/agents/steady/wallet")));
        assertThatThrownBy(() -> client.verify(passOf.apply("drained"), keys)).isInstanceOf(Unproven.class);
    }

    private static String purchaser(Demo demo, String name) {
        String key = demo.enrol(name);
        demo.operator
                .send("PUT", "/api/decisions/rules", "{'authorities': {'" + name + "': ['purchasing']}}")
                .ok();
        return key;
    }

    private static <T> T read(String json, Class<T> type) {
        return Json.read(json.replace('\'', '"').getBytes(UTF_8), type);
    }
}
