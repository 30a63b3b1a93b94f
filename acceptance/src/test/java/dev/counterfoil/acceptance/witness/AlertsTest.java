package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.CANARY;
import static dev.counterfoil.devnet.Devnet.usd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Wallet;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AlertsTest extends CanaryStory {
    private static final String HOSTILE =
            "<!channel> <b>*x*</b> &amp;\\r\\nBcc: a@b.example\\r\\n.\\r\\n\\u202e\\u0022}";

    private record Call(String path, Map<String, String> headers, String body) {
        JsonNode json() {
            return Json.read(body.getBytes(UTF_8), JsonNode.class);
        }
    }

    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile ToIntFunction<Call> status = call -> 204;
    private HttpServer receiver;

    @BeforeEach
    void listen() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.setExecutor(work -> new Thread(work).start());
        receiver.createContext("/", exchange -> {
            var headers = new HashMap<String, String>();
            exchange.getRequestHeaders()
                    .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
            var call = new Call(
                    exchange.getRequestURI().getPath(),
                    headers,
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            calls.add(call);
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(status.applyAsInt(call), -1);
            exchange.close();
        });
        receiver.start();
    }

    @AfterEach
    void stop() {
        released.countDown();
        receiver.stop(0);
    }

    private String origin() {
        return "http://127.0.0.1:" + receiver.getAddress().getPort();
    }

    private JsonNode set(String name, String fields) {
        return operator(CANARY)
                .send("PUT", "/api/alerts/destinations/" + name, "{" + fields + "}")
                .ok();
    }

    private JsonNode deliveries(String state) {
        return operator(CANARY)
                .get("/api/alerts/deliveries?state=" + state)
                .ok()
                .path("items");
    }

    private List<Call> at(String path) {
        return calls.stream().filter(call -> call.path.equals(path)).toList();
    }

    private void hit(String id, String observed) {
        operator(CANARY)
                .post("/api/canary/ingest", "{'id': '%s', 'observed': '%s'}".formatted(id, observed))
                .ok();
    }

    private static Child verify(String secret, Call call, String body) {
        String script = Product.home()
                .resolve("acceptance/src/test/js/verify-webhook.mjs")
                .toString();
        return Child.start(
                "webhook",
                Map.of(),
                List.of(
                        "node",
                        script,
                        secret,
                        new String(Json.write(call.headers), UTF_8),
                        Base64.getEncoder().encodeToString(body.getBytes(UTF_8))));
    }

    @Test
    void aFireReachesMailSlackAndAWebhookThatFailsThreeTimesAndAStrangersTextStaysText() throws Exception {
        String id = plant("'kind': 'tool', 'label': 'in <the> wiki', 'name': 'decoy'");
        hit(id, "before any destination");
        String mailbox = operator.name() + "@witness.example";
        set("mail", "'email': '" + mailbox + "'");
        set("chat", "'url': '" + origin() + "/chat', 'format': 'slack'");
        set("passes", "'url': '" + origin() + "/passes', 'events': ['pass_revoked']");
        String secret =
                set("hook", "'url': '" + origin() + "/hook'").path("secret").asText();
        assertThat(set("hook", "'url': '" + origin() + "/hook'").has("secret")).isFalse();
        anonymous(CANARY)
                .as(anotherOperator().token())
                .send("PUT", "/api/alerts/destinations/hook", "{'url': '" + origin() + "/others'}")
                .ok();
        status = call -> call.path.equals("/hook") && at("/hook").size() <= 3
                ? List.of(500, 307, 429).get(at("/hook").size() - 1)
                : 200;

        hit(id, HOSTILE);

        eventually(() -> assertThat(deliveries("pending").findValuesAsText("last_error"))
                .anyMatch(error -> error.contains("HTTP")));
        eventually(() -> assertThat(deliveries("delivered").findValuesAsText("attempts"))
                .containsExactlyInAnyOrder("1", "1", "4"));
        assertThat(calls).extracting(Call::path).containsExactlyInAnyOrder("/chat", "/hook", "/hook", "/hook", "/hook");
        assertThat(at("/hook").stream()
                        .map(call -> call.headers.get("webhook-id"))
                        .distinct())
                .hasSize(1);
        Call last = at("/hook").get(3);
        assertThat(verify(secret, last, last.body).exitCode()).isZero();
        assertThat(verify(secret, last, last.body.replace("wiki", "wika")).exitCode())
                .isOne();
        assertThat(last.json().path("type").asText()).isEqualTo("canary.fired");
        assertThat(last.json().at("/data/reported/text").asText())
                .startsWith("<!channel>")
                .endsWith("\"}");
        assertThat(last.json().at("/data/summary").asText())
                .contains("in <the> wiki")
                .doesNotContain("channel");

        Call chat = at("/chat").get(0);
        assertThat(chat.body).doesNotContain("<", ">").contains("&lt;!channel&gt;", "&amp;amp;");
        assertThat(chat.json().at("/blocks/0/text/type").asText()).isEqualTo("plain_text");

        MimeMessage[] mails = world.smtp.getReceivedMessagesForDomain(mailbox);
        assertThat(mails).hasSize(1);
        assertThat(mails[0].getSubject()).isEqualTo("Counterfoil: canary fired");
        assertThat(mails[0].getContentType()).startsWith("text/plain");
        assertThat(mails[0].getAllRecipients()).hasSize(1);
        assertThat(mails[0].getContent().toString().lines().filter(line -> line.contains("Bcc")))
                .singleElement()
                .asString()
                .startsWith("Reported with it")
                .doesNotContain("\u202e");
        assertThat(operator(CANARY).get("/api/alerts/destinations").body()).doesNotContain(secret, "/hook");
        assertThat(world.postgres
                        .sql("select string_agg(convert_from(body, 'UTF8'), '') from ledger.canary_record")
                        .get(0))
                .contains("destination.set")
                .doesNotContain(secret, "/hook");
    }

    @Test
    void aDrainsMajorLineAndIncidentArriveToo() {
        world.need(ServiceRole.WATCH, CANARY);
        set("hook", "'url': '" + origin() + "/hook'");
        Wallet wallet = chain.wallet();
        Wallet seller = chain.wallet();
        chain.mint(wallet, usd("5000"));
        IntStream.range(0, 12).forEach(i -> wallet.pays(seller, usd("1")));
        enrol("victim", wallet);
        wallet.pays(chain.wallet(), usd("4900"));

        eventually(() -> {
            admin(ServiceRole.WATCH).post("/api/score/run", "").ok();
            assertThat(calls)
                    .extracting(call -> call.json().path("type").asText())
                    .contains("major_line", "incident.drain");
        });
    }

    @Test
    void aDestinationThatHangsDelaysNoOtherAndACrashLosesNothing() {
        set("slow", "'url': '" + origin() + "/slow'");
        set("quick", "'url': '" + origin() + "/quick'");
        status = call -> {
            if (call.path.equals("/slow")) {
                eventually(() -> assertThat(released.getCount()).isZero());
            }
            return 200;
        };
        operator(CANARY).post("/api/alerts/destinations/slow/test", "").ok();
        eventually(() -> assertThat(at("/slow")).isNotEmpty());
        operator(CANARY).post("/api/alerts/destinations/quick/test", "").ok();
        eventually(() -> assertThat(deliveries("delivered").findValuesAsText("destination"))
                .containsExactly("quick"));

        world.kill(CANARY);
        released.countDown();
        world.postgres.sql("update alert.delivery set due_at = due_at - interval '2 minutes'");
        eventually(() -> assertThat(deliveries("delivered")).hasSize(2));
        assertThat(at("/slow").size()).isGreaterThan(1);
        assertThat(at("/quick")).hasSize(1);
    }

    @Test
    void aDeliveryThatIsGivenUpStaysVisibleAndCanBeTriedAgain() {
        status = call -> 503;
        assertThat(command("alert", "set", "hook", origin() + "/hook")
                        .awaitOutput("whsec_")
                        .exitCode())
                .isZero();
        assertThat(command("alert", "test", "hook").exitCode()).isZero();
        eventually(() -> assertThat(deliveries("pending")).hasSize(1));
        world.postgres.sql(
                "update alert.delivery set queued_at = queued_at - interval '3 days' where message_id = ?::uuid",
                deliveries("pending").at("/0/id").asText());
        eventually(() -> assertThat(deliveries("failed")).hasSize(1));
        command("alert", "list").awaitOutput("1       the webhook answered HTTP 503");

        status = call -> 200;
        String retry =
                "/api/alerts/deliveries/" + deliveries("failed").at("/0/id").asText() + "/retry";
        anonymous(CANARY).as(anotherOperator().token()).post(retry, "").refused(404, "no such delivery");
        operator(CANARY).post(retry, "").ok();
        eventually(() -> assertThat(deliveries("delivered")).hasSize(1));
    }

    @Test
    void aPrivateWebhookNeedsTheAdminsWord() {
        var settings = Map.of("COUNTERFOIL_OUTBOUND_REACH", "public", "COUNTERFOIL_ALERTS_PRIVATE_ORIGINS", origin());
        world.need(CANARY);
        world.kill(CANARY);
        // Whatever earlier tests left pending is on loopback too, and this process refuses it.
        try (Service strict = world.replica(CANARY, settings).awaitReady()) {
            var api = new Api(strict.url(), operator.token());
            String path = "/api/alerts/destinations/hook";
            api.send(
                            "PUT",
                            path,
                            "{'url': 'https://127.0.0.1:"
                                    + receiver.getAddress().getPort() + "'}")
                    .refused(400, "PRIVATE_ORIGINS");
            api.send("PUT", path, "{'email': 'a@b.example, c@d.example'}").refused(400, "one bare address");
            api.send("PUT", path, "{'url': '" + origin() + "/hook'}").ok();
            api.post(path + "/test", "").ok();
            eventually(() -> assertThat(at("/hook")).hasSize(1));
        }
    }
}
