package dev.counterfoil.core.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.core.watch.Signal;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A routine payment to a known payee, which a test then spoils. */
final class Scene {
    static final Address PAYEE = new Address("0x" + "ab".repeat(20));
    static final Instant NOW = Instant.parse("2027-03-01T12:00:00Z");

    boolean frozen;
    boolean sweeper;
    boolean lookAlike;
    boolean forwarder;
    boolean neverPaid;
    boolean newSize;
    boolean nodeDown;
    boolean flowsUnread;
    boolean historyComplete = true;
    boolean paused;
    long indexAge;
    String paidBefore = "20";
    Measurement<Score> pattern = read(Score.of(List.of(), List.of()));
    Usage usage = new Usage.Known(Usd.ZERO, Usd.ZERO, 0);

    /** Single quotes stand for double ones. */
    static PolicyDocument document(String json) {
        return Json.read(json.replace('\'', '"').getBytes(UTF_8), PolicyDocument.class);
    }

    static Policy policy(String json) {
        PolicyDocument document = document(json);
        List<PolicyVersion> lineage = new ArrayList<>(List.of(new PolicyVersion("test", 1, document)));
        BuiltInPolicies.named(document.parent()).ifPresent(lineage::add);
        return new Policy(lineage);
    }

    static Policy with(String constraints) {
        return policy("{'constraints': [" + constraints + "]}");
    }

    static Policy builtIn(String name) {
        return new Policy(List.of(BuiltInPolicies.named(name).orElseThrow()));
    }

    Scene scoring(String points) {
        pattern = read(Score.of(List.of(new Score.Reason(Signal.BURST, new BigDecimal(points), "a burst")), List.of()));
        return this;
    }

    Scene unscored() {
        pattern = read(Score.unscored("too few payments"));
        return this;
    }

    Verdict pay(String usd, Policy policy) {
        var state = new PayeeState(
                read(new PayeeState.Code(PayeeState.CodeKind.PLAIN_KEY, null, null, sweeper, null)),
                read(new PayeeState.ClaimSelector(false, List.of())),
                read(new PayeeState.Freeze(frozen, frozen ? List.of("USDC") : List.of())));
        var flows = new PayeeFlows(
                read(new PayeeFlows.Forwarding(forwarder, BigDecimal.ONE, 30L)),
                read(new PayeeFlows.Swaps(false, null, List.of())),
                read(new PayeeFlows.Funding(List.of(), List.of())));
        var facts = new Situation.Facts(
                nodeDown ? PayeeState.notMeasured("down") : state,
                nodeDown || flowsUnread ? PayeeFlows.notMeasured("down") : flows,
                read(new Familiarity(
                        neverPaid, newSize, lookAlike ? Address.ZERO : null, Usd.parse(neverPaid ? "0" : paidBefore))));
        var index = new Situation.Index(1L, indexAge, new Coverage(historyComplete, NOW, null));
        return policy.judge(
                new Situation(new Account(PAYEE, 8453L), Usd.parse(usd), NOW, facts, pattern, index, paused),
                window -> usage);
    }

    /** The decision and then each reason's code, as one line. */
    String says(String usd, Policy policy) {
        Verdict verdict = pay(usd, policy);
        var line = new StringBuilder(verdict.decision().name());
        verdict.reasons().forEach(reason -> line.append(' ').append(reason.code()));
        return line.toString();
    }

    private static <T> Measurement<T> read(T value) {
        return new Measurement.Measured<>(value, "test", NOW, 1, "test");
    }
}
