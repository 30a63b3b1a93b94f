package dev.counterfoil.proxy.rules;

import static dev.counterfoil.proxy.rules.Finding.Result.ALLOW;
import static dev.counterfoil.proxy.rules.Finding.Result.DENY;
import static dev.counterfoil.proxy.rules.Finding.Result.DEPENDS;
import static dev.counterfoil.proxy.rules.Finding.Result.ERROR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.proxy.RuleContext;
import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxesTest {
    private static final RuleContext CALL = RuleContext.of(
                    "POST", Target.parse("https://a.example/mcp"), "buyer", "shop")
            .calling("refund", Json.MAPPER.createObjectNode().put("amount", 5));

    private static Sandboxes sandboxes;

    @BeforeAll
    static void start() throws IOException {
        sandboxes = new Sandboxes();
    }

    private static Rule rule(String name, String script, Rule.OnError onError, boolean shadow) {
        return new Rule(name, 1, new Rule.Source(script, null, onError, shadow));
    }

    private static Rule body(String statements) {
        return rule("r" + statements.hashCode(), "function rule(ctx) { " + statements + " }", null, false);
    }

    private static CompletableFuture<List<Finding>> ask(long operator, long agent, Rule... rules) {
        return sandboxes.run(new Trial(operator, agent, false, 0).asking(List.of(rules), CALL, List.of(CALL.path())));
    }

    private static Finding run(String statements) {
        return ask(1, 1, body(statements)).join().get(0);
    }

    @Test
    void rulesRunInOrderUpToTheFirstDenialThatCounts() {
        String denies = "const rule = () => ({action: 'deny', reason: 'no'})";
        List<Finding> findings = ask(
                        1,
                        1,
                        rule("shadow", denies, null, true),
                        rule("excused", "function rule() { for (;;); }", Rule.OnError.ALLOW, false),
                        body("ctx.arguments.amount = 0; return {action: 'allow'}"),
                        body("return {action: 'deny', reason: `${ctx.tool_name} ${ctx.arguments.amount}`}"),
                        rule("never", denies, null, false))
                .join();
        assertThat(findings).extracting(Finding::result).containsExactly(DENY, ERROR, ALLOW, DENY);
        assertThat(findings.get(1).allowedOnError()).isTrue();
        assertThat(Finding.denial(findings).reason()).isEqualTo("shop__refund 5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "return true",
                "return 'allow'",
                "return {action: 'ALLOW'}",
                "return (async () => ({action: 'allow'}))()",
                "throw null",
                "throw {toString() { throw 1 }}",
                "return ctx.nothing.there",
                "}{ syntax",
                "for (;;) try { for (;;); } catch {}",
                "return rule(ctx)",
                "const a = []; for (;;) a.push('x'.repeat(1e6) + a.length, new Array(1e5).fill(1))",
                "/(a+)+$/.test('a'.repeat(60) + '!'); return {action: 'allow'}"
            })
    void whateverIsNotAnAllowDeniesAndTheNextCallIsServed(String statements) {
        assertThat(run(statements).result()).isEqualTo(ERROR);
        assertThat(run(statements).denies()).isTrue();
        assertThat(run("return {action: 'allow'}").result()).isEqualTo(ALLOW);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "globalThis",
                "Object.prototype",
                "Array.prototype",
                "JSON",
                "Math",
                "console.log",
                "Function.prototype",
                "Symbol",
                "RegExp",
                "Object.getPrototypeOf([].keys())",
                "Object.getPrototypeOf(''[Symbol.iterator]())",
                "Object.getPrototypeOf(new Map().keys())",
                "Object.getPrototypeOf(''.matchAll(/x/g))",
                "Object.getPrototypeOf([].keys().map(x => x))",
                "Object.getPrototypeOf(function* () {}).prototype",
                "(async () => {})().constructor",
                "Object.getPrototypeOf(async function* () {}).prototype",
                "Object.getPrototypeOf(Uint8Array)",
                "({}).toString",
                "new Error().toString",
                "Object.getOwnPropertyDescriptor(Object.prototype, 'valueOf').set",
                "Object.getOwnPropertyDescriptor((function () { return arguments })(), 'callee').get",
                "rule",
                "ctx",
                "ctx.arguments"
            })
    void noCallLeavesAnythingForALaterOne(String place) {
        String counts = "const o = " + place
                + "; const was = o.left; Reflect.set(o, 'left', 1); return {action: 'deny', reason: String(was)}";
        assertThat(List.of(run(counts).reason(), run(counts).reason())).containsOnly("undefined");
    }

    @Test
    void aScriptsOwnVariablesStartAfreshAndNothingOfTheHostIsInReach() {
        Rule counter = rule(
                "c",
                "let calls = 0; function rule() { return {action: 'deny', reason: String(++calls)} }",
                null,
                false);
        assertThat(Stream.generate(() -> ask(1, 1, counter).join().get(0).reason())
                        .limit(3))
                .containsOnly("1");
        for (String name : List.of(
                "java_invoke",
                "host",
                "scripts",
                "world",
                "Javy",
                "require",
                "process",
                "fetch",
                "std",
                "os",
                "Math.random",
                "Error.prepareStackTrace")) {
            assertThat(run("return {action: 'deny', reason: new Function('return typeof " + name + "')()}")
                            .reason())
                    .as(name)
                    .isEqualTo("undefined");
        }
    }

    @Test
    void ordinaryJavaScriptWorks() {
        assertThat(run("""
                class Refusal extends Error { constructor() { super('m'); this.name = 'Refusal'; } }
                const seen = {}; seen.constructor = 1; console.log(seen);
                const year = new Date().getUTCFullYear() > 2000;
                return {action: 'deny', reason: [new Refusal(), new Set([1, 1]).size, /^buy/.test(ctx.agent_id), year].join()}""").reason()).isEqualTo("Refusal: m,1,true,true");
    }

    @Test
    void aRuleThatRunsAwayForOneAgentKeepsNoOtherWaiting() {
        run("return {action: 'allow'}");
        List<CompletableFuture<List<Finding>>> runaways =
                Stream.generate(() -> ask(1, 7, body("for (;;);"))).limit(6).toList();
        for (int i = 0; i < 50; i++) {
            assertThat(ask(1 + i % 2, 8, body("return {action: 'allow'}"))
                            .join()
                            .get(0)
                            .result())
                    .isEqualTo(ALLOW);
        }
        assertThat(runaways.get(5)).isNotDone();
        assertThat(runaways).allMatch(each -> each.join().get(0).denies());
    }

    @Test
    void whatDependsOnUnknownArgumentsIsNotCalledADenial() {
        BiFunction<String, RuleContext, Finding.Result> partial = (statements, context) -> sandboxes
                .run(new Trial(1, 1, true, 0).asking(List.of(body(statements)), context, List.of("/")))
                .join()
                .get(0)
                .result();
        assertThat(partial.apply("return {action: ctx.arguments.amount < 9 ? 'allow' : 'deny'}", CALL))
                .isEqualTo(DEPENDS);
        assertThat(partial.apply("const {arguments: given} = ctx; return {action: 'deny'}", CALL))
                .isEqualTo(DENY);
    }

    @Test
    void moreOperatorsThanEnginesAreAllServed() throws IOException {
        var few = new Sandboxes(2);
        List<CompletableFuture<List<Finding>>> asked = IntStream.range(0, 60)
                .mapToObj(i -> few.run(new Trial(i % 5, i % 3, false, 0)
                        .asking(List.of(body("return {action: 'allow'}")), CALL, List.of("/"))))
                .toList();
        assertThat(asked).allMatch(each -> each.join().get(0).result() == ALLOW);
    }

    @Test
    void anArgumentInAnotherCaseIsNotTakenForAnAbsentOne() {
        assertThat(run("return {action: ctx.arguments.Amount > 1 ? 'deny' : 'allow'}")
                        .result())
                .isEqualTo(DENY);
        assertThat(
                        run("return {action: 'deny', reason: JSON.stringify({...ctx.arguments, other: ctx.arguments.other ?? 0})}")
                                .reason())
                .isEqualTo("{\"amount\":5,\"other\":0}");
    }

    @Test
    void aRuleAboutPlainRequestsIsNotEscapedByAToolCall() {
        assertThat(
                        run("return {action: ctx.kind === 'http' && ctx.path === '/mcp' ? 'deny' : 'allow'} /* not for tools */")
                                .result())
                .isEqualTo(DENY);
    }
}
