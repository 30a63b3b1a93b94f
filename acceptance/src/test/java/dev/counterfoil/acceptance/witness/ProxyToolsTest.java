package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.LEDGER;
import static dev.counterfoil.database.ServiceRole.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.gate.Api;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProxyToolsTest extends ProxyStory {
    private static final String LIST = "{'jsonrpc':'2.0','id':2,'method':'tools/list'}";
    private static final String TOOLS = "{\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{\"cacheScope\":\"public\",\"tools\":"
            + "[{\"name\":\"search\"},{\"name\":\"push_files\"},{\"name\":\"refund_transaction\",\"title\":\"\u00e9\"},{\"name\":\"other\"}]}}";
    private static final String GITHUB = """
            function rule(ctx) {
              const writes = ["push_files", "delete_file"];
              if (ctx.connection_name === "github" && writes.includes(ctx.tool_original_name) && !ctx.agent_id.startsWith("dev-agent-")) {
                return { action: "deny", reason: "only dev agents may write" };
              }
              return { action: "allow" };
            }""";
    private static final String REFUNDS = """
            function rule(ctx) {
              if (ctx.tool_original_name === "refund_transaction" && ctx.arguments.amount > 1000) {
                return { action: "deny", reason: `a refund of ${ctx.arguments.amount} is over 1,000` };
              }
              return { action: "allow" };
            }""";

    private static void assertRpcError(Api.Reply reply, int status, int code) {
        assertThat(reply.status()).as(reply.body()).isEqualTo(status);
        assertThat(reply.json().at("/error/code").asInt()).isEqualTo(code);
    }

    @Test
    void rulesAsAUserWritesThemJudgeToolsByAgentConnectionAndValueAndListsFollow() {
        connect(
                "github",
                upstream.url + "/github",
                ", 'tools': ['search', 'push_*', 'delete_file', 'github__refund_transaction']");
        putRule("writers", GITHUB).ok();
        putRule("refunds", REFUNDS).ok();
        Api developer = through().as(keyOf("dev-agent-1"));

        through().post("/github", call("push_files", "{}")).refused(403, "only dev agents");
        through().post("/github", call("delete_file", "{}")).refused(403, "only dev agents");
        through()
                .post("/pay", call("refund_transaction", "{'amount': 1000.01}"))
                .refused(403, "1000.01 is over");
        developer.post("/github", call("other", "{}")).refused(403, "does not allow this tool");
        assertThat(upstream.received).isEmpty();
        assertThat(Stream.of(
                        developer.post("/github", call("push_files", "{}")),
                        through().post("/pay", call("push_files", "{}")),
                        through().post("/pay", call("refund_transaction", "{'amount': 1000}")),
                        through().get("/github")))
                .allMatch(reply -> reply.body().equals("ok"));
        assertThat(calls().findValuesAsText("tool")).contains("github__push_files", "shop__push_files");

        upstream.answer = (request, body) -> request.response().end(TOOLS);
        assertThat(through().post("/github", LIST).ok().findValuesAsText("name"))
                .containsExactly("search", "refund_transaction");
        assertThat(developer.post("/github", LIST).ok().findValuesAsText("name"))
                .containsExactly("search", "push_files", "refund_transaction");
        String ping = ": hello\n\nevent: message\ndata: {\"jsonrpc\": \"2.0\", \"method\": \"ping\"}\n\n";
        upstream.answer = (request, body) -> request.response()
                .putHeader("Content-Type", "text/event-stream")
                .end(ping + "event: message\nid: 7\ndata: " + TOOLS + "\n\n");
        assertThat(through().post("/github", LIST).body())
                .startsWith(ping + "event: message\nid: 7\ndata: {")
                .endsWith("}\n\n")
                .contains("\u00e9", "private")
                .doesNotContain("push_files");
    }

    @Test
    void noSpellingOfACallPassesUnjudged() {
        denyWhen("ctx.tool_original_name === 'denied'");
        for (String type : List.of(
                "application/json",
                "Application/json",
                "text/plain",
                "application/json; charset=utf-8",
                "application/octet-stream")) {
            assertRpcError(through().post("/mcp", CALL, "Content-Type", type), 403, -32000);
        }
        for (String body : List.of(
                "[" + CALL + "]",
                "   [" + CALL + "]",
                CALL.replace("'name'", "'name':'ok','name'"),
                call("ok", "{'a':[{'b':1,'b':2}]}"))) {
            assertRpcError(through().post("/mcp", body), 400, -32600);
        }
        assertRpcError(through().post("/mcp", call("ok", "{}"), "Mcp-Name", "denied"), 400, -32020);
        through().post("/mcp", " ".repeat(100_000) + CALL).refused(403, "not that");
        String largest = call(
                "ok", "{'a':'" + "x".repeat((4 << 20) - call("ok", "{'a':''}").length()) + "'}");
        through().post("/mcp", largest + " ").refused(413, "at most");
        assertThat(upstream.received).isEmpty();

        assertThat(through()
                        .post("/mcp", largest, "Content-Type", "application/json; charset=utf-8")
                        .body())
                .isEqualTo("ok");
        upstream.answer = (request, body) -> request.response()
                .setStatusCode(request.headers().contains("Mcp-Session-Id") ? 404 : 202)
                .end();
        connect("shop", upstream.url, ", 'mcp': true");
        assertThat(through()
                        .post("/mcp", "{'jsonrpc':'2.0','id':7,'result':{}}")
                        .status())
                .isEqualTo(202);
        assertThat(through()
                        .post("/mcp", call("ok", "{}"), "Mcp-Session-Id", "forgotten")
                        .status())
                .isEqualTo(404);
        assertRpcError(through().post("/mcp", "name=denied"), 400, -32700);
    }

    @Test
    void aRuleThatFailsDeniesUnlessItsOperatorChoseOtherwiseWhichIsRecorded() {
        putRule("typed", "function rule(ctx: Context) {}").refused(422, "SyntaxError");
        String failing =
                "function rule(ctx) { if (ctx.path === '/loop') for (;;); if (ctx.path === '/throw') null.x; return {action: 'allow'} }";
        putRule("failing", failing).ok();
        through().get("/throw").refused(403, "the rule failed");
        Api other = through().as(keyOf("other"));
        var loops = Stream.generate(
                        () -> HTTP.sendAsync(request("/loop").build(), HttpResponse.BodyHandlers.ofString()))
                .limit(4)
                .toList();
        int served = 0;
        for (; !loops.stream().allMatch(CompletableFuture::isDone); served++) {
            assertThat(other.get("/").body()).isEqualTo("ok");
        }
        assertThat(served).as("more than one between two loops").isGreaterThan(2 * loops.size());
        assertThat(loops).allMatch(loop -> loop.join().statusCode() == 403);

        putRule("failing", failing, "on_error", "allow").ok();
        putRule("watching", "const rule = () => ({action: 'deny', reason: 'would have'})", "shadow", true)
                .ok();
        assertThat(through().get("/throw").body()).isEqualTo("ok");
        JsonNode rules = calls().at("/0/rules");
        assertThat(rules.get(0).toString()).contains("\"version\":2", "\"allowed_on_error\":true", "TypeError");
        assertThat(rules.get(1).toString()).contains("\"shadow\":true", "would have");
    }

    @Test
    void aRuleIsTriedOnASampleAndOnRecordedCallsWithoutGoingLive() throws IOException {
        Stream.of("refund_transaction", "push_files", "search")
                .forEach(tool -> through().post("/", call(tool, "{'amount': 5}")));
        Path file = Files.writeString(
                Product.newFolder("rule").resolve("rule.js"),
                REFUNDS.replace(
                        "function rule(ctx) {",
                        "function rule(ctx) { if (ctx.tool_name === 'shop__push_files') return {action: 'deny', reason: 'no'};"));
        command(Map.of(), "proxy", "try", file.toString())
                .awaitOutput("Of 3 calls it would allow 1 and deny 1; 1 depend");
        String sample = "{\"tool_original_name\": \"refund_transaction\", \"arguments\": {\"amount\": 2000}}";
        assertThat(command(Map.of(), "proxy", "try", file.toString(), "--context", sample)
                        .awaitOutput("deny: a refund of 2000")
                        .exitCode())
                .isEqualTo(4);
        assertThat(operator(PROXY).get("/api/proxy/rules").ok().path("items")).isEmpty();

        assertThat(command(Map.of(), "proxy", "rule", "refunds", file.toString())
                        .exitCode())
                .isZero();
        assertThat(operator(PROXY)
                        .post("/api/proxy/rules/refunds/test", sample)
                        .ok()
                        .path("action")
                        .asText())
                .isEqualTo("deny");
    }

    @Test
    void anAdmittedDecisionLetsExactlyOneMatchingCallThrough() {
        connect("shop", upstream.url, ", 'admit': ['refund=order']");
        operator(LEDGER)
                .send("PUT", "/api/decisions/rules", "{'authorities': {'buyer': ['refunds']}}")
                .ok();
        Api ledger = anonymous(LEDGER).as(key);
        String effect = "{'operation': 'shop__refund', 'target': 'order-7', 'amount': '40', 'currency': 'USD'}";
        String hash = ledger.post("/api/decisions", """
                {'action_id': 'refund', 'decision': 'SEND', 'risk_band': 'irreversible', 'claim':
                 {'intent': 'refund', 'inputs': {}, 'authority': 'refunds', 'expiry': '2099-01-01T00:00:00Z', 'expected_state_delta': %s}}""".formatted(effect))
                .ok()
                .path("entry_hash")
                .asText();
        String refund = call("refund", "{'order': 'order-7', 'amount': 40}");
        through().post("/", refund).refused(403, "admitted decision");

        assertThat(ledger.post("/api/decisions/" + hash + "/admit", "{'action': " + effect + "}")
                        .ok()
                        .path("verdict")
                        .asText())
                .isEqualToIgnoringCase("pass");
        through().post("/", refund.replace("40", "41")).refused(403, "admitted decision");
        through()
                .post("/", refund.replace("'order-7'", "'order-8', 'note': 'order-7'"))
                .refused(403, "admitted decision");
        through().post("/", refund.replace("40", "40, 'currency': 'BTC'")).refused(403, "admitted decision");
        through().as(keyOf("other")).post("/", refund).refused(403, "admitted decision");
        var racing = Stream.generate(() -> HTTP.sendAsync(
                        request("/")
                                .POST(HttpRequest.BodyPublishers.ofString(refund.replace('\'', '"')))
                                .build(),
                        HttpResponse.BodyHandlers.discarding()))
                .limit(8)
                .toList();
        assertThat(racing.stream().map(reply -> reply.join().statusCode()))
                .containsOnlyOnce(200)
                .containsOnly(200, 403);
        assertThat(upstream.received).hasSize(1);
        assertThat(calls().findValuesAsText("admitted")).containsExactly(hash);
        eventually(() -> assertThat(operator(LEDGER)
                        .get("/api/log/receipt/" + calls().at("/0/id").asText())
                        .status())
                .isEqualTo(200));
    }

    @Test
    void aT8FileBringsInItsRoutesAndRules() throws IOException {
        Path file = Files.writeString(
                Product.newFolder("t8").resolve("t8engine.toml"),
                ("\ufeff" + """
                [[routes]]
                prefix = "%s/db"
                [routes.headers]
                "x-api-key" = "${DB_KEY}"
                "x-tenant" = "production"

                [[rules]]
                id = "No deletes"
                script = '''
                function rule(ctx) {
                  return ctx.kind === "http" && ctx.method === "DELETE" ? { action: "deny", reason: `no ${ctx.method}` } : { action: "allow" };
                }'''
                """).formatted(upstream.url).replace("\n", "\r\n"));
        Child unset = command(Map.of(), "proxy", "import", file.toString());
        assertThat(unset.exitCode()).isEqualTo(2);
        assertThat(unset.err()).contains("DB_KEY is not set");
        Child imported = command(Map.of("DB_KEY", "db-secret-1"), "proxy", "import", file.toString());
        assertThat(imported.exitCode()).as(imported.toString()).isZero();
        assertThat(imported.toString())
                .contains("no-deletes", "allows by default")
                .doesNotContain("db-secret-1");

        upstream.answer = (request, body) ->
                request.response().end(request.getHeader("x-api-key") + " " + request.getHeader("x-tenant"));
        assertThat(through().get("/db/1").body()).isEqualTo("*********** production");
        assertThat(upstream.only().headers().get("x-api-key")).isEqualTo("db-secret-1");
        through().send("DELETE", "/db/1", "").refused(403, "no DELETE");
    }
}
