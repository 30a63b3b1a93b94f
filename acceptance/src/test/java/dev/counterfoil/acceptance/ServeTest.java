package dev.counterfoil.acceptance;

import static dev.counterfoil.acceptance.Answers.decision;
import static dev.counterfoil.acceptance.Answers.eventually;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.rpc.RpcFront;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A user at a terminal, with {@code serve} running against a node that it did not start. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServeTest {
    @TempDir
    static Path data;

    static Devnet chain;
    static RpcFront node;
    static Serve serve;
    static Wallet seller;

    @BeforeAll
    static void start() throws IOException {
        chain = Devnet.start();
        seller = chain.wallet();
        chain.blocks().startTicking();
        node = RpcFront.before(chain.url());
        serve = Serve.start(data, node.url().toString(), "--no-anonymous");
    }

    @AfterAll
    static void stop() {
        serve.close();
        node.close();
        chain.close();
    }

    @Test
    void threeCommandsGiveAFirstAnswerAndTheExitCodeIsTheDecision() {
        run(0, "agent enrol shopper --wallet " + customer().address());
        run(0, "policy put daily --budget 50 --period P1D --agent shopper");
        assertThat(run(0, "check shopper " + seller.address() + " 0.05")).contains("holds $0.05");

        assertThat(run(3, "check shopper " + chain.wallet().address() + " 40")).startsWith("WARN");
        assertThat(run(4, "check shopper " + seller.address() + " 9.950001")).contains("BLOCK", "budget");
        assertThat(run(0, "agent budget shopper")).contains("40.05", "9.95");
        run(2, "check shopper " + seller.address() + " -1");
        run(2, "check nobody " + seller.address() + " 1");
    }

    @Test
    void anAgentIsListedPausedAndResumed() {
        serve.operator().enrol("courier", customer().address(), "recommended");
        run(0, "agent pause courier");
        run(4, "check courier " + seller.address() + " 0.05");
        assertThat(run(0, "agent list")).containsPattern("courier +recommended +true");
        run(0, "agent resume courier");
        run(0, "check courier " + seller.address() + " 0.05");
    }

    @Test
    void aPolicyFromAFileIsBacktestedAndLeavingShadowShowsWhatItWouldHaveBlocked(@TempDir Path temp)
            throws IOException {
        serve.operator().enrol("tester", customer().address(), "recommended");
        Path file = Files.writeString(
                temp.resolve("policy.json"),
                "{\"constraints\": [{\"type\": \"payment.amount_range\", \"max_usd\": 0.5}]}");
        run(0, "policy put small " + file + " --shadow --agent tester");
        assertThat(run(0, "check tester " + seller.address() + " 1")).contains("would be block");
        assertThat(run(0, "policy put small --no-shadow")).contains("version 2", "would have blocked 1 ");
        run(4, "check tester " + seller.address() + " 1");
        assertThat(run(0, "policy list")).contains("small", "recommended");

        eventually().until(() -> serve.operator()
                .get("/api/agents/tester")
                .json()
                .path("backfilled")
                .asBoolean());
        assertThat(run(0, "policy backtest small --agent tester")).contains("1 payments", "block 1");
    }

    @Test
    void aTokenWorksUntilItIsRevoked() {
        var auditor = new Client(
                serve.url(), run(0, "token create --role auditor --label books").strip());
        assertThat(auditor.get("/api/gate/checks").status()).isEqualTo(200);
        String row = run(0, "token list")
                .lines()
                .filter(line -> line.contains("books"))
                .findFirst()
                .orElseThrow();
        run(0, "token revoke " + row.substring(0, row.indexOf(' ')));
        eventually().until(() -> auditor.get("/api/gate/checks").status() == 401);
        assertThat(Client.anonymous(serve.url())
                        .get("/api/gate/facts?payee=" + seller.address())
                        .status())
                .isEqualTo(401);
    }

    @Test
    void secretsAreInAPrivateFileAndOnNoChildsCommandLine() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve("credentials.json"))))
                .isEqualTo("rw-------");
        assertThat(serve.server().info().commandLine().orElseThrow())
                .contains("quarkus-run.jar")
                .doesNotContain("://");
        assertThat(serve.process().out() + serve.process().err()).doesNotContain("cf_admin", "cf_operator");
    }

    @Test
    void anUnknownChainIsNamed(@TempDir Path other) {
        try (var down = RpcFront.before(chain.url()).goDown()) {
            Child refused = Product.command(other, "serve", "--port", "0", "--rpc", "424242=" + down.url());
            assertThat(refused.exitCode()).isEqualTo(1);
            assertThat(refused.err()).containsPattern("did not start: .*424242").doesNotContain("\tat ", " at dev.");
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aRestartKeepsTokensAndRecordsEvenWhileTheNodeIsDown() throws IOException {
        String key = serve.operator().enrol("survivor", customer().address(), "recommended");
        JsonNode before =
                serve.operator().check("survivor", seller.address(), "0.05").json();
        JsonNode tokens = serve.credentials();
        List<ProcessHandle> children = List.of(serve.server(), serve.postgres());

        serve.close();
        assertThat(serve.process().exitCode()).isEqualTo(143);
        assertThat(serve.process().err()).doesNotContain("died");
        eventually().until(() -> children.stream()
                .allMatch(child -> child.info().command().isEmpty()));
        node.goDown();
        serve = Serve.start(data, node.url().toString());

        assertThat(serve.credentials().get("operator_token")).isEqualTo(tokens.get("operator_token"));
        assertThat(serve.operator()
                        .get("/api/gate/checks/" + before.path("id").asText())
                        .status())
                .isEqualTo(200);
        var agent = new Client(serve.url(), key);
        JsonNode blind = agent.check("survivor", seller.address(), "0.05").json();
        assertThat(decision(blind)).isEqualTo("block");
        assertThat(blind.at("/facts/freeze/not_measured").asText()).isNotBlank();
        node.comeBack();
        eventually().until(() -> !decision(
                        agent.check("survivor", seller.address(), "0.05").json())
                .equals("block"));
    }

    /** A wallet that has paid the seller a dollar. */
    private static Wallet customer() {
        Wallet wallet = chain.wallet();
        chain.mint(wallet, usd("100"));
        wallet.pays(seller, usd("1"));
        return wallet;
    }

    private static String run(int exitCode, String words) {
        Child command = Product.command(data, words.split(" "));
        assertThat(command.exitCode()).as("%s: %s", words, command).isEqualTo(exitCode);
        return command.out();
    }
}
