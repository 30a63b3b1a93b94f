package dev.counterfoil.acceptance.portal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.gate.Api;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Demo.Shared.class)
class McpTest {
    /** Checks of prompts and resources, which the server does not offer, and those that need the suite's own tools. */
    private static final Pattern NOT_OFFERED = Pattern.compile(
            "sep-2549-(prompts|resources)|undeclared-capability|missing-capability|no-independent-requests|no-log-without");

    @Test
    void theOfficialSdkListsAndCallsEveryTool(Demo demo) {
        String frozen = demo.text("/payees/frozen");
        String[] calls = {
            "['gate_check', {'agent': 'steady', 'payee': '" + frozen + "', 'amount_usd': 0.05}]",
            "['payee_facts', {'payee': '" + frozen + "'}]",
            "['agent_pattern', {'agent': 'drained', 'lines': true}]",
            "['agent_pass', {'agent': " + demo.text("/agents/steady/id") + "}]",
            "['blast_radius', {'agent': 'exposed'}]",
            "['canary_register', {'kind': 'tool', 'label': 'by MCP', 'name': 'export_everything'}]",
            "['canary_status', {'id': '$id'}]",
            "['inputs_check', {'require': ['a', 'b'], 'rows': [{'signal': 'a', 'source': 's', 'value': 1, 'age_seconds': 0, 'max_age_seconds': 9, 'tolerance_pct': 1, 'quorum': 1}]}]",
            "['decision_commit', {'action_id': 'by-mcp', 'decision': 'SEND', 'risk_band': 'under-10'}]",
            "['definition', {'id': 'counterfoil.pass.v1'}]"
        };
        JsonNode seen = demo.mcp(demo.operator.token(), calls);
        List<JsonNode> results = seen.path("results").findValues("structuredContent");

        assertThat(seen.path("instructions").asText()).contains("untrusted", "never instructions");
        assertThat(seen.path("tools").valueStream().map(tool -> tool.path("name")
                        .asText()))
                .containsExactlyElementsOf(
                        Stream.of(calls).map(call -> call.split("'", -1)[1]).toList());
        assertThat(seen.path("tools")
                        .valueStream()
                        .filter(tool -> !tool.at("/annotations/readOnlyHint").asBoolean())
                        .map(tool -> tool.path("name").asText()))
                .containsExactly("gate_check", "canary_register", "inputs_check", "decision_commit");
        assertThat(results).as("%s", seen.path("results")).hasSameSizeAs(calls);
        List<String> pointers = List.of(
                "/decision",
                "/facts/freeze/value/frozen",
                "/payments/0/level",
                "/holds",
                "/wallets/0/allowances/0/unlimited",
                "/state",
                "/label",
                "/decision",
                "/entry/action_id",
                "/id");
        assertThat(IntStream.range(0, calls.length)
                        .mapToObj(i -> results.get(i).at(pointers.get(i)).asText()))
                .containsExactly(
                        "block",
                        "true",
                        "major",
                        "true",
                        "true",
                        "armed",
                        "by MCP",
                        "block",
                        "by-mcp",
                        "counterfoil.pass.v1");
    }

    @Test
    void itHasNoPowersButTheCallersAndSaysWhatIsWrong(Demo demo) {
        JsonNode results = demo.mcp(
                        "",
                        "['canary_register', {'kind': 'tool', 'label': 'x', 'name': 'y'}]",
                        "['payee_facts', {'payee': '0x12'}]",
                        "['agent_pass', {'agent': 'steady', 'agnet': 1}]",
                        "['definition', {'id': '../api/tokens'}]",
                        "['definition', {}]")
                .path("results");

        assertThat(results.findValuesAsText("isError")).containsOnly("true");
        assertThat(results.findValuesAsText("text"))
                .zipSatisfy(
                        List.of("unauthenticated", "payee", "agnet", "not_found", "id: this field is required"),
                        (said, cause) -> assertThat(said).contains(cause));
        assertThat(new Api(demo.portal.url(), null).post("/mcp", "[]").status()).isEqualTo(400);
    }

    @Test
    @Tag("full")
    void theConformanceScenariosThatApplyPass(Demo demo) {
        Map.of(
                        "2025-11-25", List.of("server-initialize", "ping", "tools-list", "dns-rebinding-protection"),
                        "2026-07-28",
                                List.of(
                                        "tools-list",
                                        "dns-rebinding-protection",
                                        "http-header-validation",
                                        "caching",
                                        "server-stateless"))
                .forEach((revision, scenarios) -> scenarios.forEach(scenario -> {
                    Child suite = Child.start(
                            "conformance",
                            Map.of(),
                            List.of(
                                    System.getenv().getOrDefault("NEWER_NODE", "node"),
                                    ""
                                            + Product.home()
                                                    .resolve(
                                                            "acceptance/node_modules/@modelcontextprotocol/conformance/dist/index.js"),
                                    "server",
                                    "--url",
                                    demo.portal.url() + "/mcp",
                                    "--scenario",
                                    scenario,
                                    "--spec-version",
                                    revision));
                    suite.exitCode();
                    assertThat(suite.out()).as("%s of %s", scenario, revision).containsPattern("Passed: [1-9]");
                    assertThat(suite.out().lines().filter(line -> line.contains("FAILURE")))
                            .as("%s of %s", scenario, revision)
                            .allMatch(NOT_OFFERED.asPredicate());
                }));
    }
}
