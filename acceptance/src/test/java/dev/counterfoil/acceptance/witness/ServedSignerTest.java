package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Scripts;
import dev.counterfoil.acceptance.Seller;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.EmbeddedPostgres;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.Keys;

/** The signer as {@code serve} runs it, on a local chain that answers as Base Sepolia, which x402 version 1 knows. */
class ServedSignerTest {
    static final Path DATA = Product.newFolder("served-signer");

    static Devnet chain;
    static Child serve;
    static Seller seller;
    static JsonNode credentials;
    static Api gate;
    static Api signer;
    static String proxyUrl;

    @BeforeAll
    static void start() throws IOException {
        chain = Devnet.start();
        chain.rpc().call("anvil_setChainId", 84_532);
        // Its own accounts sign only for the id that it started with.
        List.of(Devnet.USDC_MINTER, Devnet.FACILITATOR).forEach(chain::actAs);
        chain.blocks().startTicking();
        var settings = new HashMap<>(
                Map.of("COUNTERFOIL_DATA", DATA.toString(), "JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1"));
        Map.of(
                        "ID", "84532",
                        "FINALITY_DEPTH", "3",
                        "MINES_ON_DEMAND", "true",
                        "TOKENS_USDC_ADDRESS", Devnet.USDC.hex(),
                        "TOKENS_USDC_DECIMALS", "6",
                        "TOKENS_USDC_DOLLAR", "true",
                        "TOKENS_USDC_FREEZE", "circle",
                        "TOKENS_USDC_DOMAIN_NAME", "USD Coin",
                        "TOKENS_USDC_DOMAIN_VERSION", "2")
                .forEach((name, value) -> settings.put("COUNTERFOIL_CHAINS_OURS_" + name, value));
        int proxyPort = Product.freePort();
        serve = Product.command(
                settings,
                "serve",
                "--port",
                "0",
                "--signer-port",
                "0",
                "--proxy-port",
                "" + proxyPort,
                "--no-registry",
                "--rpc",
                "" + chain.url());
        seller = Seller.start("x402-v1-seller.mjs", Product.freePort(), chain);
        serve.awaitOutput("check shopper");
        credentials = Json.MAPPER.readTree(DATA.resolve("credentials.json").toFile());
        gate = new Api(
                credentials.path("url").asText(),
                credentials.path("operator_token").asText());
        signer = new Api(credentials.path("signer_url").asText(), gate.token());
        proxyUrl = "http://127.0.0.1:" + proxyPort;
    }

    @AfterAll
    static void stop() {
        serve.close();
        seller.close();
        chain.close();
    }

    @Test
    void versionOneIsPaidDirectlyAndThroughTheProxyAndTheKeyIsNowhereButInItsFile() throws IOException, SQLException {
        String key =
                gate.post("/api/agents", "{'name': 'buyer'}").ok().path("key").asText();
        run("policy", "put", "daily", "--budget", "1", "--period", "P1D", "--agent", "buyer");
        run("proxy", "connect", "shop", seller.url(), "--agent", "buyer", "--pay");
        Address wallet = Address.parse(run("pay", "wallet", "buyer").replaceAll("(?s).*(0x\\w+).*", "$1"));
        chain.mint(wallet, usd("1"));

        var paid = new AtomicReference<JsonNode>();
        WitnessStory.eventually(() ->
                paid.set(signer.as(key).post(PayStory.X402, seller.challenge()).ok()));
        assertThat(paid.get().path("header_name").asText()).isEqualTo("X-PAYMENT");
        assertThat(seller.buy(paid.get())).isEqualTo(200);
        new Api(proxyUrl + "/" + seller.url(), key).get("/cent").ok();
        assertThat(chain.balanceOf(seller.payee())).isEqualTo(usd("0.02"));
        WitnessStory.eventually(
                () -> assertThat(run("pay", "list").split("settled", -1)).hasSize(3));

        Path file = DATA.resolve("keystore/" + wallet + ".json");
        String passphrase =
                Files.readString(DATA.resolve("keystore-passphrase")).strip();
        Child opened = Scripts.node("keystore.mjs", "open", file, passphrase);
        assertThat(opened.exitCode()).as("%s", opened).isZero();
        byte[] secret = HexFormat.of().parseHex(opened.out().strip().substring(2));
        assertThat("0x" + Keys.getAddress(ECKeyPair.create(secret))).isEqualTo(wallet.hex());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        String ciphertext =
                Json.MAPPER.readTree(file.toFile()).at("/crypto/ciphertext").asText();

        Map<String, String> seen = everythingElse();
        seen.put("answer", paid.get().toString());
        assertThat(seen.values())
                .as("the search reaches the database's bytes")
                .anyMatch(text -> text.contains(new String(wallet.bytes(), StandardCharsets.ISO_8859_1)));
        for (String form : List.of(
                HexFormat.of().formatHex(secret),
                new String(secret, StandardCharsets.ISO_8859_1),
                Base64s.encode(secret),
                new BigInteger(1, secret).toString(),
                passphrase,
                ciphertext)) {
            assertThat(seen.keySet()).noneMatch(place -> seen.get(place).contains(form));
        }
        assertThat(seen.keySet())
                .filteredOn(
                        place -> place.endsWith("environ") && seen.get(place).contains("keystore"))
                .hasSize(1);
    }

    /** Every file but the keystore, Postgres's own and its write-ahead log among them, each child's settings, and answers. */
    private static Map<String, String> everythingElse() throws IOException {
        Map<String, String> seen = new HashMap<>();
        try (var tree = Files.walk(DATA)) {
            List<Path> files = new ArrayList<>(tree.filter(Files::isRegularFile)
                    .filter(path -> !DATA.relativize(path).toString().startsWith("keystore"))
                    .toList());
            serve.handle().children().forEach(child -> Stream.of("environ", "cmdline")
                    .map(name -> Path.of("/proc/" + child.pid(), name))
                    .forEach(files::add));
            for (Path path : files) {
                try {
                    seen.put(path.toString(), Files.readString(path, StandardCharsets.ISO_8859_1));
                } catch (NoSuchFileException sinceRemoved) {
                    seen.remove(path.toString());
                }
            }
        }
        for (String path : List.of(
                "/q/metrics", "/q/health", "/q/openapi", "/api/pay/wallets", "/api/pay/payments", "/api/gate/checks")) {
            seen.put(path, signer.get(path).body() + gate.get(path).body());
        }
        seen.put("output", serve.toString());
        return seen;
    }

    @Test
    void theLogIsAnchoredOnChainWhereAuditAndEvidenceFindIt() throws IOException, SQLException {
        String node = chain.url().toString();
        String record = gate.post(
                        "/api/gate/inputs",
                        "[{'signal': 's', 'source': 'a', 'value': 1, 'age_seconds': 0, 'max_age_seconds': 9, 'tolerance_pct': 1, 'quorum': 1}]")
                .ok()
                .path("id")
                .asText();
        WitnessStory.eventually(() ->
                assertThat(gate.get("/api/log/receipt/" + record).status()).isEqualTo(200));
        Child unfunded = Product.command(DATA, "anchor", "--chain", node);
        assertThat(unfunded.exitCode()).isEqualTo(1);
        Address wallet = Address.parse(unfunded.err().replaceAll("(?s).*wallet (0x\\w+) needs gas money.*", "$1"));
        chain.issuer().sendsNative(wallet, BigInteger.TEN.pow(17));

        String hash = run("anchor", "--chain", node).replaceAll("(?s).*transaction (0x\\w+).*", "$1");
        run("anchor", "--chain", node);
        String[] stranger = {
            "--chain", node, "--anchor-wallet", wallet.hex(), "--state", "" + Product.newFolder("auditor")
        };
        assertThat(run(Stream.concat(Stream.of("evidence", record), Stream.of(stranger))
                        .toArray(String[]::new)))
                .contains("chain 84532 transaction " + hash);
        String[] audit = Stream.concat(Stream.of("audit"), Stream.of(stranger)).toArray(String[]::new);
        assertThat(run(audit)).contains("The log holds", "each earlier checkpoint (2)");

        try (Connection owner = EmbeddedPostgres.runningIn(DATA.resolve("postgres"))
                        .orElseThrow()
                        .connect();
                var statement = owner.createStatement()) {
            statement.execute(
                    "alter table pay.anchor disable trigger append_only; delete from pay.anchor where tx_hash = decode('%s', 'hex')"
                            .formatted(hash.substring(2)));
        }
        Child hidden = Product.command(DATA, audit);
        assertThat(hidden.exitCode()).isEqualTo(4);
        assertThat(hidden.out()).contains("has sent 2 transactions, and only 1 were found");
        signer.post("/api/pay/anchors", "").refused(403, "admin");
    }

    private static String run(String... words) {
        Child command = Product.command(DATA, words);
        assertThat(command.exitCode()).as("%s", command).isZero();
        return command.out();
    }
}
