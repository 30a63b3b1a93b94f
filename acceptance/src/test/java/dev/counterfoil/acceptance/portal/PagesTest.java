package dev.counterfoil.acceptance.portal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.acceptance.Answers;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Scripts;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.acceptance.gate.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Demo.Shared.class)
class PagesTest {
    @Test
    @Tag("full")
    void anOperatorsFirstVisitWorksInChromium(Demo demo) throws IOException {
        Path pictures = Files.createDirectories(Product.home().resolve("acceptance/target/pictures"));
        Path browser = Stream.of(System.getenv("PATH").split(":"))
                .map(folder -> Path.of(folder, "chromium"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow();
        Child visit = Scripts.node("desk.mjs", browser, demo.data.resolve("demo.json"), pictures);
        assertThat(visit.exitCode()).as("%s", visit).isZero();

        Path keys = Files.writeString(
                pictures.resolve("keys"), demo.operator.get("/log/keys").body());
        assertThat(Product.command(demo.data, "verify", "receipt", "" + pictures.resolve("proof"), "--keys", "" + keys)
                        .exitCode())
                .isZero();
    }

    @Test
    void aFormThatDoesNotSayWhereItIsFromCannotUseTheCookie(Demo demo) {
        demo.enrol("guarded");
        var desk = new Api(demo.portal.url(), null);
        Function<String[], Integer> pause = from -> desk.post(
                        "/desk/agent?name=guarded",
                        "do=pause",
                        Stream.concat(
                                        Stream.of(
                                                "Content-Type",
                                                "application/x-www-form-urlencoded",
                                                "Cookie",
                                                new Client(desk.url(), demo.operator.token()).signIn()),
                                        Stream.of(from))
                                .toArray(String[]::new))
                .status();

        assertThat(Stream.of(
                                new String[0],
                                new String[] {"Origin", "http://127.0.0.1:1"},
                                new String[] {"Origin", "null"},
                                new String[] {"Sec-Fetch-Site", "same-site"})
                        .map(pause))
                .containsOnly(403);
        assertThat(demo.operator.get("/api/agents/guarded").ok().path("paused").asBoolean())
                .isFalse();
        assertThat(pause.apply(new String[] {"Origin", demo.portal.url()})).isEqualTo(303);
        assertThat(demo.operator.get("/api/agents/guarded").ok().path("paused").asBoolean())
                .isTrue();
        assertThat(List.of(
                        desk.get("/agents/guarded").status(),
                        desk.get("/export/agents.csv").status()))
                .containsExactly(404, 401);
    }

    @Test
    void anExportHasEveryRowOfEveryPage(Demo demo) {
        var own = new Client(
                demo.text("/url"),
                new Client(demo.text("/url"), demo.text("/admin_token"))
                        .post("/api/operators", Map.of("name", "exporter"))
                        .json()
                        .path("token")
                        .asText());
        Answers.atOnce(11, thread -> IntStream.range(0, 100)
                .mapToObj(i ->
                        own.check("steady", demo.text("/payees/known"), "0.01").json())
                .toList());

        assertThat(new Api(demo.portal.url(), null)
                        .send(
                                "GET",
                                "/export/decisions.csv",
                                "",
                                "Cookie",
                                new Client(demo.portal.url(), own.token()).signIn())
                        .body()
                        .lines())
                .doesNotHaveDuplicates()
                .hasSize(1101)
                .first()
                .asString()
                .contains("\"amount_usd\",\"decision\"");
    }

    @Test
    void theCommandLineShowsScoresPassesAndTheBlastRadius(Demo demo) {
        Map.of(
                        "score drained --lines",
                        "850.00",
                        "pass exposed",
                        "no_unlimited_approval  +failed",
                        "blast exposed",
                        "plain_key +true",
                        "completion",
                        "complete -F")
                .forEach((words, shown) -> {
                    Child command = Product.command(demo.data, words.split(" "));
                    assertThat(command.exitCode()).as("%s", command).isEqualTo(words.startsWith("pass") ? 4 : 0);
                    assertThat(command.out()).containsPattern(shown);
                });
    }

    @Test
    void eachVisitorHasAnAllowanceThatNoHeaderOfTheirsCanChange(Demo demo) {
        var settings = Map.of(
                "COUNTERFOIL_ANONYMOUS_RATE",
                "1",
                "COUNTERFOIL_ANONYMOUS_BURST",
                "2",
                "COUNTERFOIL_ANONYMOUS_PORTAL_SECRET",
                "known-to-both",
                "JDK_JAVA_OPTIONS",
                "-XX:TieredStopAtLevel=1");
        try (Service status = Service.start("status-service", demo.text("/database_url"), "", settings)
                .awaitReady()) {
            var api = new Api(status.url(), null);
            Function<String, List<Integer>> asMany = secret -> IntStream.range(0, 30)
                    .mapToObj(i -> api.send("GET", "/api/status", "", "Counterfoil-Visitor", secret + " 192.0.2." + i)
                            .status())
                    .toList();

            assertThat(asMany.apply("known-to-both")).containsOnly(200);
            assertThat(asMany.apply("a-guess")).contains(429);
        }
    }
}
