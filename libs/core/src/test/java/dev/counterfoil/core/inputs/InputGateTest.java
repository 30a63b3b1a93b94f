package dev.counterfoil.core.inputs;

import static dev.counterfoil.core.inputs.Bundles.EXAMPLE;
import static dev.counterfoil.core.inputs.Bundles.HEADER;
import static dev.counterfoil.core.inputs.Bundles.NOW;
import static dev.counterfoil.core.inputs.Bundles.band;
import static dev.counterfoil.core.inputs.Bundles.fates;
import static dev.counterfoil.core.inputs.Bundles.judge;
import static dev.counterfoil.core.inputs.Bundles.price;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.inputs.Result.Decision;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class InputGateTest {
    @Test
    void theExampleIsAllowedOnTwoSourcesOfEachSignal() {
        Result result = judge(EXAMPLE, "ETH/USD", "rainfall");

        assertThat(result.decision()).isEqualTo(Decision.ALLOW);
        assertThat(result.signals()).map(Bundles::band).containsExactly("3474.9 3510 3545.1", "20.25 22.5 24.75");
        assertThat(result.signals())
                .map(Bundles::fates)
                .containsExactly("accepted accepted deviant", "accepted accepted stale");
        assertThat(result.freshUntil()).isEqualTo(NOW.plusSeconds(50));
    }

    @Test
    void theExampleIsBlockedOnceItsPricesDisagree() {
        Result result = judge(EXAMPLE.replace("3510", "4000"));
        Result.SignalResult price = result.signals().get(0);

        assertThat(result.decision()).isEqualTo(Decision.BLOCK);
        assertThat(result.freshUntil()).isNull();
        assertThat(price.center()).isEqualTo("4000");
        assertThat(price.reason()).isEqualTo("1 source is accepted, and the quorum is 2 (other rows: 2 deviant).");
        assertThat(result.signals().get(1).passes()).isTrue();
    }

    @Test
    void theMaximumAgeAndTheBandsEdgeAreBothInside() {
        assertThat(fates(price("a,1,60", "b,1,60.000000000001"))).isEqualTo("accepted stale");
        assertThat(fates(price("a,0.297,1", "b,0.3,1", "c,0.303,1"))).isEqualTo("accepted accepted accepted");
        assertThat(fates(price("a,0.29699999999999999999,1", "b,0.3,1", "c,0.30300000000000000001,1")))
                .isEqualTo("deviant accepted deviant");
    }

    @Test
    void aNegativeCentreHasABandAndZeroHasNone() {
        assertThat(band(price("a,-100,1", "b,-100,1"))).isEqualTo("-101 -100 -99");
        assertThat(fates(price("a,0,1", "b,-0.00,1", "c,1e-9,1"))).isEqualTo("accepted accepted deviant");
    }

    @Test
    void aSourceVotesOnceWithItsNewestRowInTheMedianToo() {
        Result.SignalResult price = price("a,900,30", "a,900,20", "a,100,10", "a,900,40", "b,101,5");

        assertThat(price.center()).isEqualTo("100.5");
        assertThat(fates(price)).isEqualTo("superseded superseded accepted superseded accepted");
    }

    @Test
    void anotherSpellingOfASourceIsNoSecondVote() {
        assertThat(price("Kraken ,1,1", "KRAKEN,1.0,1", "\uff4braken\u00a0,1,1", "\u212araken,1,1")
                        .accepted())
                .isOne();
        assertThat(price("caf\u00e9  Stra\u00dfe,1,1", "CAFE\u0301 STRASSE,1,1", "caf\u00e9 stra\u1e9ee,1,1")
                        .accepted())
                .isOne();
        assertThat(price("a b,1,1", "a  b,1,1").accepted()).isOne();
        assertThatThrownBy(() -> judge(EXAMPLE, "\u00a0")).hasMessageStartingWith("require: a name has 1 to");
    }

    @Test
    void aSourceThatSaysTwoThingsAtOnceHasNoVoteUntilItSpeaksAgain() {
        assertThat(fates(price("a,1,5", "a,2,5", "a,1,5", "a,1,9", "b,1,5")))
                .isEqualTo("conflicting conflicting conflicting superseded accepted");
        assertThat(fates(price("a,1,5", "a,2,5", "a,1,4"))).isEqualTo("superseded superseded accepted");
    }

    @Test
    void aSignalWithNoVoteHasNoCentre() {
        assertThat(band(price("a,1,61"))).isEqualTo("null null null");
    }

    @Test
    void anEmptyBundleBlocksInEveryForm() {
        for (String empty : List.of("", "\ufeff\r\n", HEADER, HEADER + ",,,\n", "[]", "{\"rows\": []}")) {
            assertThat(judge(empty).decision()).as(empty).isEqualTo(Decision.BLOCK);
        }
    }

    @Test
    void aRequiredSignalThatIsAbsentIsListedAsFailing() {
        Result result = judge(EXAMPLE, " eth/usd", "wind", "WIND");

        assertThat(result.decision()).isEqualTo(Decision.BLOCK);
        assertThat(result.signals())
                .map(signal -> signal.signal() + " " + signal.required() + " " + signal.passes())
                .containsExactly("ETH/USD true true", "rainfall false true", "wind true false");
    }

    @Test
    void anAllowLastsUntilItsQuorumIsLostAndNotUntilASpareSourceAges() {
        Result result = judge(HEADER + "p,a,1,60,60,1,2\np,b,1,20.25,,,\np,c,1,5,,,\np,d,9,0,,,");

        assertThat(result.freshUntil()).isEqualTo(NOW.plusMillis(39_750));
    }

    @Test
    void theDefinitionStatesTheSkewThatIsAllowed() throws IOException {
        try (InputStream json = Json.class.getResourceAsStream("/definitions/" + InputGate.DEFINITION + ".json")) {
            assertThat(Json.MAPPER
                            .readTree(json)
                            .at("/thresholds/clock_skew_seconds")
                            .asLong())
                    .isEqualTo(Bundle.CLOCK_SKEW.toSeconds());
        }
    }
}
