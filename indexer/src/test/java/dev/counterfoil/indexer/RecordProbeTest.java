package dev.counterfoil.indexer;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.indexer.records.Intake;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import jakarta.inject.Inject;
import java.io.IOException;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RecordProbeTest extends GradingTest {
    private static final String CHALLENGE = "{\"x402Version\":2,\"accepts\":[{\"scheme\":\"exact\",\"amount\":\"1\"}]}";
    private static final String RESULT = "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"capabilities\":{},%s}}";
    private static final String INITIALIZED = RESULT.formatted("\"protocolVersion\":\"2025-06-18\"");

    private record Case(Registration agent, String expected) {}

    private final List<Case> cases = new ArrayList<>();

    @Inject
    Intake intake;

    @Test
    void eachKindOfUriGetsItsStateAndOurUnknownIsNotTheirFailure() {
        expect("", "no_uri L0 not_held");
        expect("{\"name\":\"a\\u0000b\"}", "onchain L3 not_held");
        expect("data:text/plain,prose", "onchain L2 not_held");
        expect("tinybanana", "malformed L1 not_held");
        expect("data:application/json;enc=zstd;base64,AAAA", "unknown L1 not_measured");
        expect(site.serve("/ok", 200, listing("ENS", "a.eth")), "answered L4 not_held");
        expect(site.serve("/html", 200, "<html>"), "answered L2 not_held");
        expect(site.url("/missing"), "gone L1 not_held");
        expect(site.serve("/suspended", 402, "Pay", "x-vercel-error", "DEPLOYMENT_DISABLED"), "gone L1 not_held");
        expect(site.serve("/paid", 402, CHALLENGE), "paywalled L1 not_held");
        expect(site.serve("/private", 403, ""), "refused L1 not_held");
        expect(site.serve("/broken", 500, ""), "unknown L1 not_measured");
        expect(site.serve("/huge", 200, " ".repeat(2 << 20)), "unknown L1 not_measured");
        expect(site.url("/name").replace("127.0.0.1", "agent.invalid"), "not_contacted L1 not_measured");
        try (var closed = new AgentSite()) {
            expect(closed.url("/"), "nohost L1 not_held");
        }
        runRound();
        assertCases("record.state");
    }

    @Test
    void aGatewayIsBelievedOnlyForTheBytesThatTheCidNames() {
        String document = "{\"name\":\"Pinned\"}";
        expect(site.serve(pinned(document), 200, document), "answered L3 not_held");
        expect(site.serve(pinned("another"), 200, document), "unknown L1 not_measured");
        expect(site.url(pinned("lost")), "unknown L1 not_measured");
        expect(pinned(document).replace("/ipfs/", "ipfs://"), "not_contacted L1 not_measured");

        runRound();

        assertCases("record.state");
    }

    @Test
    void anEndpointThatNeverAnswersIsOurUnknown() {
        expect(
                listing("web", site.serve("/silent", exchange -> new CountDownLatch(1).await())),
                "unknown L4 not_measured");

        eventually(() -> assertCases("record.services[0].probe.state"));

        assertThat(agent(cases.get(0).agent()).getString("record.services[0].probe.reason"))
                .contains("deadline");
    }

    @Test
    void documentsThatInflateAreReadAFewToATransaction() throws IOException, SQLException {
        List<BigInteger> ids = new ArrayList<>();
        try (Connection other = postgres.connect();
                var statement = other.createStatement()) {
            statement.execute("select pg_advisory_lock(hashtextextended('counterfoil.task.index.records', 0))");
            statement.execute("select pg_advisory_lock(hashtextextended('counterfoil.task.index.levels', 0))");
            for (int i = 0; i < 10; i++) {
                byte[] gzip = AgentSite.gzip((i + " ".repeat(1_000_000)).getBytes(UTF_8));
                String uri = "data:;enc=gzip;base64," + Base64.getEncoder().encodeToString(gzip);
                ids.add(BigInteger.valueOf(registerUri(uri).id()));
            }
            indexed();

            intake.admit(CHAIN, ids);
        }

        assertThat(postgres.sql("""
                select count(*) from finding.probe join chain.registration on uri_hash = hash
                where token_id >= ? group by asked_at order by asked_at""", ids.get(0).longValue())).containsExactly("9", "1");
    }

    @Test
    void eachHandshakeEarnsLevelSixAndALookAlikeDoesNot() {
        String events = site.serve("/events", exchange -> {
            exchange.getResponseHeaders().add("content-type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(("event: message\ndata: " + INITIALIZED + "\n\n").getBytes(UTF_8));
            exchange.getResponseBody().flush();
        });
        String stateless = site.serve("/stateless", exchange -> {
            boolean discover =
                    "server/discover".equals(exchange.getRequestHeaders().getFirst("mcp-method"));
            String refusal = "{\"jsonrpc\":\"2.0\",\"id\":1,\"error\":{\"code\":-32022}}";
            AgentSite.answer(
                    exchange, discover ? 200 : 400, discover ? RESULT.formatted("\"supportedVersions\":[]") : refusal);
        });
        String manifest = site.serve(
                "/manifest",
                exchange ->
                        AgentSite.answer(exchange, exchange.getRequestMethod().equals("GET") ? 200 : 405, "{}"));
        String card = site.serve("/.well-known/agent-card.json", 200, """
                {"name":"A","skills":[],"url":"%s"}""".formatted(site.serve("/agent", 405, "")));
        String header = Base64.getEncoder().encodeToString(CHALLENGE.getBytes(UTF_8));

        expect(listing("MCP", site.serve("/json", 200, INITIALIZED)), "mcp L6");
        expect(listing("MCP", events), "mcp L6");
        expect(listing("mcp", stateless), "mcp L6");
        expect(listing("MCP", manifest), "null L5 not_held");
        expect(listing("A2A", card), "a2a L6");
        expect(listing("A2A", site.url("/agent")), "a2a L6");
        expect(listing("A2A", site.serve("/neighbour", 200, "{}")), "null L5 not_held");
        expect(listing("api", site.serve("/paid", 402, "{}", "payment-required", header)), "x402 L6");
        expect(listing("web", site.serve("/page", 200, "<html>" + " ".repeat(2 << 20))), "null L5 not_held");
        expect(listing("web", site.serve("/suspended", 402, "")), "null L4 not_held");
        expect(listing("web", site.serve("/down", 502, "")), "null L4 not_measured");
        runRound();
        assertCases("record.services[0].probe.handshake");
        assertThat(site.requests())
                .allMatch(request -> request.matches("GET .*|POST /(json|events|stateless|manifest)"));
    }

    @Test
    void whatManyAgentsShareIsAskedOnceARoundAndStoredOnce() {
        String document = listing("web", site.serve("/home", 200, "hello"));
        String uri = site.serve("/shared", 200, document);
        List<Registration> agents = new ArrayList<>(
                IntStream.range(0, 5).mapToObj(i -> registerUri(uri)).toList());
        agents.add(registerUri(site.serve("/copy", 200, document)));
        agents.forEach(agent -> reaches(agent, 5));
        assertThat(site.requests()).containsExactlyInAnyOrder("GET /shared", "GET /copy", "GET /home");
        assertThat(stored(site.url("/home"))).hasSize(1);

        runRound();
        assertThat(site.requests().subList(3, site.requests().size()))
                .containsExactlyInAnyOrder("GET /shared", "GET /copy", "GET /home");
        assertThat(agents)
                .allSatisfy(agent -> assertThat(verdicts(agent)).endsWith("5").doesNotHaveDuplicates());
        JsonPath answer = agent(agents.get(0));
        assertThat(answer.getMap("name")).containsEntry("text", "A").containsEntry("untrusted", true);
        assertThat(answer.getString("slug")).isNull();
        assertThat(answer.getString("record.uri.text")).isEqualTo(uri);
        assertThat(answer.getList("record.departures")).contains("type_missing");
    }

    @Test
    void aRateLimitErasesNothingAndADocumentThatIsGoneTakesItsEndpointsWithIt() {
        Registration agent = registerUri(site.serve("/doc", 200, listing("web", site.serve("/home", 200, "hello"))));
        reaches(agent, 5);

        try (var limiting = new AgentSite()) {
            site.serve("/doc", 302, "", "location", limiting.serve("/", 429, ""));
            runRound();
        }
        JsonPath limited = agent(agent);
        assertThat(limited.getString("record.state")).isEqualTo("unknown");
        assertThat(limited.getString("record.earlier.state")).isEqualTo("answered");
        assertThat(limited.getInt("level")).isEqualTo(5);

        site.serve("/doc", 410, "");
        runRound();
        assertThat(verdicts(agent)).endsWith("5", "1");
        assertThat(stored(site.url("/home"))).isEmpty();
        assertThat(postgres.sql(
                        "select kind from finding.probe where uri = ?",
                        site.url("/home").getBytes(UTF_8)))
                .isEmpty();
    }

    @Test
    void aHostThatStallsIsAskedOneAtATimeAndHoldsUpNoOther() {
        var released = new CountDownLatch(1);
        try (var stalling = new AgentSite()) {
            List<Registration> stalled = IntStream.range(0, 3)
                    .mapToObj(i -> registerUri(stalling.serve("/" + i, exchange -> {
                        released.await();
                        AgentSite.answer(exchange, 200, "{\"name\":\"A\"}");
                    })))
                    .toList();
            eventually(() -> assertThat(stalling.requests()).isNotEmpty());
            reaches(registerUri(site.serve("/doc", 200, "{\"name\":\"B\"}")), 3);
            assertThat(stalling.requests()).hasSize(1);
            released.countDown();
            stalled.forEach(agent -> reaches(agent, 3));
        }
    }

    @Test
    void whileAnotherReplicaHasTheRoundNothingIsAskedAndTheAnswerSaysSo() throws SQLException {
        Registration agent;
        try (Connection other = postgres.connect();
                var statement = other.createStatement()) {
            statement.execute("select pg_advisory_lock(hashtextextended('counterfoil.task.index.records', 0))");
            agent = registerUri(site.serve("/doc", 200, "{\"name\":\"A\"}"));
            JsonPath answer = agent(agent);
            assertThat(answer.getString("record.state")).isEqualTo("never_asked");
            assertThat(answer.getString("evidence[2].result")).isEqualTo("not_measured");
            assertThat(site.requests()).isEmpty();
        }
        reaches(agent, 3);
        assertThat(site.requests()).containsExactly("GET /doc");
    }

    @Test
    void aUriThatNoAgentHasAnyMoreIsNotAskedAgain() {
        Registration agent = registerUri(site.serve("/old", 200, listing("web", site.serve("/home", 200, "hello"))));
        reaches(agent, 5);
        agent.setUri("");
        runRound();
        assertThat(site.requests()).containsExactly("GET /old", "GET /home");
        assertThat(verdicts(agent)).endsWith("5", "0");
    }

    @Test
    void onlyAnAdminRunsARound() {
        given().post("/api/index/records/run").then().statusCode(401);
        given().auth()
                .oauth2(operator.token())
                .post("/api/index/records/run")
                .then()
                .statusCode(403);
    }

    /** The path of this content at a gateway, by its raw CID. */
    private static String pinned(String content) {
        return "/ipfs/f01551220" + HexFormat.of().formatHex(Hashes.sha256(content.getBytes(UTF_8)));
    }

    private List<String> stored(String text) {
        return postgres.sql("select hash from finding.content where position(? in reading) > 0", text.getBytes(UTF_8));
    }

    /** A field of the answer, the level, and how the next level up to L6 fared. */
    private void expect(String uri, String expected) {
        cases.add(new Case(registerUri(uri), expected));
    }

    private void assertCases(String field) {
        assertThat(cases)
                .map(each -> {
                    JsonPath answer = agent(each.agent());
                    int level = answer.getInt("level");
                    String next = answer.getString("evidence[%d].result".formatted(level + 1));
                    return answer.getString(field) + " L" + level + (level == 6 ? "" : " " + next);
                })
                .containsExactlyElementsOf(cases.stream().map(Case::expected).toList());
    }
}
