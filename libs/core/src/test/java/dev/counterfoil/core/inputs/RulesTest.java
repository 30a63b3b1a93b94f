package dev.counterfoil.core.inputs;

import static dev.counterfoil.core.inputs.Bundles.HEADER;
import static dev.counterfoil.core.inputs.Bundles.NOW;
import static dev.counterfoil.core.inputs.Bundles.fates;
import static dev.counterfoil.core.inputs.Bundles.judge;
import static dev.counterfoil.core.inputs.Bundles.rules;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.inputs.Result.Decision;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.InvalidInput;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RulesTest {
    private static final String PRICE =
            "{'signal': 'ETH/USD', 'max_age_seconds': 60, 'tolerance_pct': 1, 'quorum': 2, 'sources': ['a', 'B']}";
    private static final String BARE = "signal,source,value,age_seconds\n";
    private static final String SIGNED = "signal,source,value,observed_at,age_seconds,signature\n";
    private static final long TIME = NOW.getEpochSecond() - 10;

    private final SigningKey key = SigningKey.generate(new SecureRandom());
    private final String publicKey = HexFormat.of().formatHex(key.verifyingKey().bytes());
    private final InputRules plain = rules("{'name': 'prices', 'version': 3, 'signals': [" + PRICE + "]}");
    private final InputRules keyed = rules("{'signals': [" + PRICE + "], 'keys': {'A': '" + publicKey + "'}}");

    private byte[] sign(String lines) {
        return key.sign(("counterfoil.observation.v1\n" + lines + "\n").getBytes(UTF_8));
    }

    private String signature() {
        return HexFormat.of().formatHex(sign("eth/usd\na\n3500.5\n" + TIME));
    }

    private String fateOf(String... rows) {
        return fates(judge(SIGNED + String.join("\n", rows), keyed).signals().get(0));
    }

    @Test
    void rowsMayLeaveOutTheLimitsThatRulesGive() {
        Result result = judge(BARE + "eth/usd,A,100,1\nETH/USD,b,101,1", plain);

        assertThat(result.decision()).isEqualTo(Decision.ALLOW);
        assertThat(result.rules()).isEqualTo(new Result.RulesUsed("prices", 3));
    }

    @Test
    void aCallerCanTightenToleranceAndQuorumAndLoosenNeither() {
        Function<String, String> applied = limits -> {
            Result.SignalResult signal =
                    judge(HEADER + "ETH/USD,a,1,1," + limits, plain).signals().get(0);
            return signal.maxAgeSeconds() + "," + signal.tolerancePct() + "," + signal.quorum();
        };

        assertThat(applied.apply("60.0,50,1")).isEqualTo("60,1,2");
        assertThat(applied.apply(",0.5,3")).isEqualTo("60,0.5,3");
        assertThat(applied.apply(",50,")).isEqualTo("60,1,2");
    }

    @Test
    void aMaximumAgeOtherThanTheRulesIsRefused() {
        for (String age : List.of("10", "600")) {
            assertThatThrownBy(() -> judge(HEADER + "ETH/USD,a,1,1,,,\nETH/USD,b,1,1," + age + ",,", plain))
                    .hasMessageStartingWith("line 3, column max_age_seconds: the rules give 60 for ETH/USD");
        }
    }

    @Test
    void aLongSignatureMattersOnlyForASourceWithAKey() {
        String rest = ",3500.5," + TIME + ",," + "x".repeat(300);

        assertThat(fateOf("ETH/USD,a" + rest, "ETH/USD,b" + rest)).isEqualTo("bad_signature accepted");
    }

    @Test
    void sourcesThatAreNotPermittedDoNotMoveTheMedian() {
        Result result = judge(BARE + "ETH/USD,a,100,1\nETH/USD,x,900,1\nETH/USD,y,900,1", plain);

        assertThat(fates(result.signals().get(0))).isEqualTo("accepted not_permitted not_permitted");
        assertThat(result.decision()).isEqualTo(Decision.BLOCK);
    }

    @Test
    void aSignalInTheRulesIsRequiredUnlessTheySayOtherwise() {
        String other = HEADER + "wind,a,1,1,60,1,1";

        assertThat(judge(other, plain).signals())
                .map(signal -> signal.passes() + " " + signal.quorum())
                .containsExactly("true 1", "false 2");
        assertThat(judge(other, rules("{'signals': [" + PRICE.replace("{", "{'required': false, ") + "]}"))
                        .decision())
                .isEqualTo(Decision.ALLOW);
    }

    @Test
    void aSignatureSurvivesTheRespellingOfItsRow() {
        byte[] bytes = sign("eth/usd\na\n3500.5\n" + TIME);
        for (String row : List.of(
                "ETH/USD,a,3500.5," + TIME + ",," + signature(),
                " Eth/Usd ,A,\"3.500,50\",2027-01-02 12:59:50.000+01:00,,"
                        + Base64.getEncoder().encodeToString(bytes),
                "ETH/USD,a,3.5005E+3,2027-01-02T11:59:50Z,,"
                        + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes))) {
            assertThat(fateOf(row)).as(row).isEqualTo("accepted");
        }
    }

    @Test
    void aSignatureHoldsForItsOwnSignalSourceValueAndTimeAlone() {
        for (String lines : List.of(
                "btc/usd\na\n3500.5\n" + TIME,
                "eth/usd\nb\n3500.5\n" + TIME,
                "eth/usd\na\n3500.6\n" + TIME,
                "eth/usd\na\n3500.5\n" + (TIME - 1))) {
            assertThat(fateOf("ETH/USD,a,3500.5," + TIME + ",," + HexFormat.of().formatHex(sign(lines))))
                    .isEqualTo("bad_signature");
        }
        assertThat(fateOf("ETH/USD,a,3500.5," + TIME + ",,not a signature")).isEqualTo("bad_signature");
    }

    @Test
    void aSourceWithAKeyCountsOnlyWithASignatureAndATime() {
        assertThat(fateOf("ETH/USD,a,3500.5," + TIME + ",,", "ETH/USD,a,3500.5,,10," + signature(), "ETH/USD,b,1,,1,"))
                .isEqualTo("unsigned unsigned accepted");
    }

    @Test
    void aRowThatDoesNotCountNeitherSupersedesNorDisputesOneThatDoes() {
        assertThat(fateOf(
                        "ETH/USD,a,3500.5," + TIME + ",," + signature(),
                        "ETH/USD,a,9," + TIME + ",," + signature(),
                        "ETH/USD,a,9,,0,"))
                .isEqualTo("accepted bad_signature unsigned");
    }

    @Test
    void rulesThatCannotBeMetOrHoldASlipAreRefusedByField() {
        String keys = "], 'keys': {'%s': '%s'}";
        Map.of(
                        "]",
                        "signals: expected 1 to",
                        PRICE + "," + PRICE.replace("ETH", "eth") + "]",
                        "signals[1].signal: this signal is listed twice",
                        PRICE.replace("'quorum': 2", "'quorum': 0") + "]",
                        "signals[0].quorum: a quorum is",
                        PRICE.replace("'tolerance_pct': 1,", "") + "]",
                        "signals[0]: tolerance_pct: this field is required",
                        PRICE.replace("'a', 'B'", "") + "]",
                        "signals[0].sources: a quorum of 2 needs",
                        PRICE.replace("sources", "source") + "]",
                        "signals[0].source: unknown field",
                        PRICE + keys.formatted("aa", publicKey),
                        "keys.aa: no signal permits",
                        PRICE + keys.formatted("a", "abc"),
                        "keys.a: expected an Ed25519 public key",
                        PRICE + keys.formatted("a", "01" + "00".repeat(31)),
                        "keys.a: this is not an Ed25519 public key",
                        PRICE + keys.formatted("a", publicKey + "', 'b': '" + publicKey),
                        "keys.b: another source has this key")
                .forEach((rest, why) -> assertThatThrownBy(() -> rules("{'signals': [" + rest + "}"))
                        .isInstanceOf(InvalidInput.class)
                        .hasMessageStartingWith(why));
    }
}
