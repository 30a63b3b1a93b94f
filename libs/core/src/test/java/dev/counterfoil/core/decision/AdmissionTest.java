package dev.counterfoil.core.decision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.log.Notary;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.Usd;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest {
    private static final Instant NOW = Instant.parse("2027-01-02T10:00:00Z");
    private static final String PAYEE = "0x" + "ab".repeat(20);
    private static final Effect PAY = new Effect("pay", PAYEE, "50", "USDC");
    private static final ReversalPlan REFUND = new ReversalPlan(
            "ask for a refund", List.of(new ReversalPlan.Precondition("refund_days", ReversalPlan.Test.GTE, "7")));
    private static final Claim CLAIM =
            new Claim("buy a report", Map.of("prices", "v4"), PAY, "purchasing", NOW.plusSeconds(60), REFUND);
    private static final Decision SEND =
            Decision.send("buy-1", RiskBand.UNDER_10).claiming(CLAIM);
    private static final Proposal PROPOSAL = proposing(PAY);
    private static final Vouched GRANTED = new Vouched(List.of("purchasing"), Map.of(), Map.of(), false);

    private static Proposal proposing(Effect action) {
        return new Proposal(action, Map.of("prices", "v4"), Map.of("refund_days", "14"));
    }

    private static Link entry(Decision decision) {
        return Link.after(Link.GENESIS, NOW, decision.fields());
    }

    private static List<String> failed(Admission admission) {
        List<String> codes = admission.checks().stream()
                .filter(check -> !check.passed())
                .map(Admission.Check::code)
                .toList();
        assertThat(admission.verdict() == Admission.Verdict.PASS).isEqualTo(codes.isEmpty());
        return codes;
    }

    private static List<String> failed(Proposal proposal, Vouched vouched) {
        return failed(Admission.of(entry(SEND), proposal, vouched, NOW));
    }

    @Test
    void theClaimedActionOrASmallerOnePassesInTheBandOfItsDollars() {
        Proposal smaller = proposing(new Effect("pay", PAYEE.toUpperCase(Locale.ROOT), "49.999", "USDC"));

        assertThat(failed(PROPOSAL, GRANTED)).isEmpty();
        assertThat(failed(smaller, GRANTED)).isEmpty();
        assertThat(Admission.of(entry(SEND), PROPOSAL, GRANTED, NOW).riskBand()).isEqualTo(RiskBand.UNDER_100);
    }

    @Test
    void eachDepartureFailsItsOwnCheckAndNoOther() {
        assertThat(failed(proposing(new Effect("approve", PAYEE, "50", "USDC")), GRANTED))
                .containsExactly("operation");
        assertThat(failed(proposing(new Effect("pay", "0x" + "ac".repeat(20), "50", "USDC")), GRANTED))
                .containsExactly("target");
        assertThat(failed(proposing(new Effect("pay", PAYEE, "50.000000001", "USDC")), GRANTED))
                .containsExactly("amount");
        assertThat(failed(proposing(new Effect("pay", PAYEE, "50", "ETH")), GRANTED))
                .containsExactly("currency");
        assertThat(failed(proposing(new Effect("pay", PAYEE, null, null)), GRANTED))
                .containsExactly("amount", "currency");
        assertThat(failed(new Proposal(PAY, Map.of(), PROPOSAL.facts()), GRANTED))
                .containsExactly("inputs");
        assertThat(failed(PROPOSAL, new Vouched(List.of("support"), Map.of(), Map.of(), false)))
                .containsExactly("authority");
        assertThat(failed(PROPOSAL, new Vouched(GRANTED.authorities(), Map.of(), Map.of(), true)))
                .containsExactly("unused");
        assertThat(failed(Admission.of(entry(SEND), PROPOSAL, GRANTED, CLAIM.expiry())))
                .containsExactly("expiry");
    }

    @Test
    void whatTheOperatorVouchesForOverrulesTheProposer() {
        var rules = new AdmissionRules(
                null,
                Map.of("shopper", List.of("purchasing")),
                Map.of("prices", "v5", "private", "x"),
                Map.of("refund_days", "0", "private", "x"));
        Vouched vouched = rules.vouch("shopper", CLAIM, false);

        assertThat(failed(PROPOSAL, vouched)).containsExactly("inputs", "reversal");
        assertThat(vouched.toString()).doesNotContain("private");
    }

    @ParameterizedTest
    @ValueSource(strings = {"6.9", "soon"})
    void aPlanThatDoesNotEvaluateMakesTheActionIrreversible(String days) {
        var proposal = new Proposal(PAY, PROPOSAL.inputs(), Map.of("refund_days", days));
        Admission countedOnIt = Admission.of(entry(SEND), proposal, GRANTED, NOW);
        Admission didNot = Admission.of(entry(SEND.risking(null, false)), proposal, GRANTED, NOW);

        assertThat(failed(countedOnIt)).containsExactly("reversal");
        assertThat(failed(didNot)).isEmpty();
        assertThat(List.of(countedOnIt.riskBand(), didNot.riskBand())).containsOnly(RiskBand.IRREVERSIBLE);
    }

    @Test
    void onlyAnIntactSendWithAClaimCanAdmitAnything() {
        Link altered = entry(SEND);
        altered.fields().withObject("/claim/expected_state_delta").put("amount", "5000");

        assertThat(Stream.of(
                        altered,
                        entry(Decision.send("a", RiskBand.UNDER_10)),
                        entry(Decision.defer("a", RiskBand.UNDER_10).claiming(CLAIM))))
                .allMatch(link ->
                        failed(Admission.of(link, PROPOSAL, GRANTED, NOW)).equals(List.of("shape")));
    }

    @Test
    void aSignedVerdictThatItsInputsDoNotGiveIsProvedWrong() {
        var notary = new Notary("example.com/log", SigningKey.generate(new SecureRandom()));
        var honest = AdmissionReceipt.judge(notary.origin(), new UUID(1, 2), NOW, entry(SEND), PROPOSAL, GRANTED);
        Proposal tooMuch = proposing(new Effect("pay", PAYEE, "5000", "USDC"));
        var lie = new AdmissionReceipt(
                honest.iss(),
                honest.jti(),
                NOW,
                honest.definition(),
                honest.entry(),
                tooMuch,
                GRANTED,
                honest.admission());

        assertThat(AdmissionReceipt.open(notary.sign(AdmissionReceipt.TYPE, honest), notary.keys()))
                .isEqualTo(honest);
        assertThatThrownBy(() -> AdmissionReceipt.open(notary.sign(AdmissionReceipt.TYPE, lie), notary.keys()))
                .hasMessageContaining("said PASS, but its own inputs give REFUSE");
    }

    @Test
    void theBandIsNeverBelowTheClaimOrTheFloorAndMoreMoneyNeverLowersIt() {
        var random = new Random(9);
        for (int i = 0; i < 2000; i++) {
            RiskBand claimed = List.of(RiskBand.values()).get(random.nextInt(5));
            long micros = (long) Math.pow(10, random.nextInt(11)) - random.nextInt(2);
            Decision decision = Decision.send("a", claimed)
                    .risking(new Usd(micros), random.nextBoolean() ? null : random.nextBoolean());
            Decision larger = decision.risking(new Usd(micros + random.nextInt(1 << 30)), decision.reversible());

            assertThat(decision.band())
                    .isIn(claimed, decision.floor())
                    .isGreaterThanOrEqualTo(claimed)
                    .isGreaterThanOrEqualTo(decision.floor());
            assertThat(larger.band()).isGreaterThanOrEqualTo(decision.band());
            assertThat(Decision.of(Link.parse(entry(decision).line()).fields())).isEqualTo(decision);
        }
    }
}
