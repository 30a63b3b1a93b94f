package dev.counterfoil.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command against a stand-in server, for answers that the real one never gives. */
class ClientCommandsTest {
    @TempDir
    Path data;

    HttpServer server;
    String url;
    final List<String> authorizations = new CopyOnWriteArrayList<>();
    volatile String answer = "{\"id\":\"1\",\"decision\":\"allow\"}";

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            authorizations.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(answer.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort();
        Files.writeString(
                data.resolve("credentials.json"),
                "{\"url\":\"" + url + "\",\"admin_token\":\"admin\",\"operator_token\":\"saved\"}");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void theSavedTokenGoesOnlyToTheSavedUrlAndTheEnvironmentWins() {
        String folder = data.toString();
        for (var environment : List.of(
                Map.of("COUNTERFOIL_DATA", folder),
                Map.of("COUNTERFOIL_DATA", folder, "COUNTERFOIL_URL", url + "/elsewhere"),
                Map.of("COUNTERFOIL_DATA", folder, "COUNTERFOIL_TOKEN", "given"))) {
            assertThat(Product.command(environment, "check", "a", "b", "1").exitCode())
                    .isZero();
        }
        assertThat(authorizations).containsExactly("Bearer saved", "null", "Bearer given");
    }

    @Test
    void anAnswerWithoutAKnownDecisionIsAFailure() {
        answer = "{\"id\":\"1\",\"decision\":\"perhaps\"}";
        assertThat(Product.command(data, "check", "a", "b", "1").exitCode()).isEqualTo(1);
    }

    @Test
    void aServersTextCannotSteerTheTerminalOrFakeALine() {
        answer = "{\"id\":\"1\",\"decision\":\"block\",\"reasons\":[{\"detail\":\"x\\u001b[2J\\nALLOW\\u009b\"}]}";
        Child plain = Product.command(data, "check", "a", "b", "1");
        assertThat(plain.exitCode()).isEqualTo(4);
        assertThat(plain.out().lines()).hasSize(2).allMatch(line -> line.matches("[ -~]*"));

        Child json = Product.command(data, "check", "a", "b", "1", "--json");
        assertThat(json.exitCode()).isEqualTo(4);
        assertThat(json.out()).isEqualToIgnoringCase(answer + "\n");
    }

    @Test
    void aNodeThatGivesNoChainIdIsNamedWithoutItsApiKey() {
        Child serve = Product.command(data, "serve", "--port", "0", "--rpc", url + "/v2/apikey123");
        assertThat(serve.exitCode()).isEqualTo(1);
        assertThat(serve.err())
                .contains("the node at 127.0.0.1", "gave no chain id")
                .doesNotContain("apikey123");
    }

    @Test
    void aPortInUseIsNamed() {
        String port = Integer.toString(server.getAddress().getPort());
        Child serve = Product.command(data, "serve", "--port", port, "--rpc", url);
        assertThat(serve.exitCode()).isEqualTo(1);
        assertThat(serve.err()).contains("port " + port, "--port");
    }

    @Test
    void badUsageExitsWithTwoAndCallsNobody() {
        Map.of(
                        "check shopper", "Missing required parameters",
                        "serve", "there is no default node",
                        "policy put daily --period P1D", "give --budget",
                        "migrate --database nonsense", "postgresql://")
                .forEach((words, complaint) -> {
                    Child command = Product.command(data, words.split(" "));
                    assertThat(command.exitCode()).as(words).isEqualTo(2);
                    assertThat(command.err()).contains(complaint);
                    assertThat(command.out()).isEmpty();
                });
        assertThat(authorizations).isEmpty();
    }
}
