package dev.counterfoil.core.watch;

import static dev.counterfoil.core.watch.Life.SELLER;
import static dev.counterfoil.core.watch.Life.STRANGER;
import static dev.counterfoil.core.watch.Life.said;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScoringTest {
    private final Life life = Life.steady();

    @Test
    void aRoutinePaymentScoresNothingAndLeavesNothingUnmeasured() {
        assertThat(life.score(SELLER, "5")).isEqualTo(Score.of(List.of(), List.of()));
    }

    @Test
    void tooLittleHistoryOrNoDollarValueIsUnscored() {
        var young = new Life().daily(7, "5");
        assertThat(young.score(STRANGER, "5000").score()).isNull();
        assertThat(young.score(STRANGER, "5000").unscored()).endsWith("and the agent has 7");
        assertThat(young.daily(1, "5").score(STRANGER, "5000").level()).isEqualTo(Score.Level.MAJOR);
        assertThat(life.habits.score(new Payment(life.now, SELLER, null)).level())
                .isEqualTo(Score.Level.UNSCORED);
    }

    @Test
    void everyReasonIsASentenceWithItsNumbers() {
        assertThat(life.score(STRANGER, "1000").reasons())
                .extracting(Score.Reason::detail)
                .containsExactly(
                        "$1000.00 is 200.0 times the $5.00 that 99% of the agent's 60 earlier payments stayed within",
                        "it makes $1000.00 within a day, and the agent's costliest earlier day came to $5.00",
                        "it makes $1000.00 to this payee within its first 30 days, and the most for an earlier payee was $150.00",
                        "the payee was never paid, and $1000.00 is 200.0 times the agent's largest earlier payment, $5.00");
    }

    @Test
    void theSameAmountWeighsLessToAnEstablishedPayee() {
        assertThat(said(life.score(STRANGER, "20"))).isEqualTo("NOTABLE DAY_TOTAL=0.60 NEW_PAYEE_NEW_SIZE=0.30");
        assertThat(said(life.score(SELLER, "20"))).isEqualTo("NONE DAY_TOTAL=0.30");
    }

    @Test
    void aProbeDoesNotMakeAPayeeFamiliar() {
        life.pays(STRANGER, "0.01").waits(ofMinutes(10));
        assertThat(said(life.score(STRANGER, "50"))).startsWith("MAJOR PROBE_THEN_LARGE=0.90");
        assertThat(said(life.waits(ofDays(7)).score(STRANGER, "50"))).doesNotContain("PROBE");
    }

    @Test
    void centsDoNotStandOutAmongTenthsOfACent() {
        assertThat(said(new Life().daily(60, "0.001").score(STRANGER, "0.90"))).isEqualTo("NONE");
    }

    @Test
    void circumstancesAloneReachNoLine() {
        life.waits(ofDays(20).plusHours(9));
        life.habits.approved(life.now.minus(ofHours(3)));
        var payment = new Payment(life.now, STRANGER, Usd.parse("5.01"), true, Usd.parse("6"), false);
        assertThat(said(life.habits.score(payment)))
                .isEqualTo("NONE BALANCE_SHARE=0.30 RECENT_APPROVAL=0.15 OFF_RHYTHM=0.15 WOKE_FROM_DORMANCY=0.15"
                        + " NEW_PLAIN_KEY=0.10");
        assertThat(said(life.waits(ofHours(22)).score(SELLER, "5"))).doesNotContain("APPROVAL");
    }

    @Test
    void whatCouldNotBeMeasuredIsSaidAndAddsNothing() {
        assertThat(life.score(STRANGER, "6").notMeasured()).containsExactly(Feature.PLAIN_KEY, Feature.BALANCE_SHARE);
        Habits blind = Habits.blindToApprovals(List.of());
        for (int i = 0; i < 8; i++) {
            blind.paid(life.payment(SELLER, "5"));
        }
        Score score = blind.score(life.payment(SELLER, "5"));
        assertThat(score.notMeasured())
                .containsExactly(Feature.APPROVAL, Feature.RHYTHM, Feature.BURST, Feature.DAY_TOTAL, Feature.NEWCOMER);
        assertThat(score.score()).isZero();
    }

    @Test
    void aRunOfSmallPaymentsIsMarkedAtItsStepsAndNotThroughout() {
        List<Integer> marked = new ArrayList<>();
        for (int count = 1; count <= 100; count++) {
            if (life.score(STRANGER, "5").level().reaches(Score.Level.NOTABLE)) {
                marked.add(count);
            }
            life.pays(STRANGER, "5").waits(ofMinutes(1).dividedBy(2));
        }
        assertThat(marked).containsExactly(8, 10, 16, 20, 30, 32, 40, 60, 64, 80);
        assertThat(said(life.score(STRANGER, "5"))).contains("BURST", "DAY_TOTAL", "NEWCOMER_TOTAL", "NEWCOMER_COUNT");
    }

    @Test
    void aLookAlikeIsNotableAPlantedOneMajorAndPayingItClearsNothing() {
        Address twin = Life.imitating(SELLER, 0);
        assertThat(said(life.score(twin, "1"))).isEqualTo("NOTABLE LOOK_ALIKE=1.05");
        life.habits.sentNothing(twin);
        assertThat(said(life.pays(twin, "1").score(twin, "1"))).isEqualTo("MAJOR LOOK_ALIKE=1.50");
        assertThat(said(life.score(SELLER, "1"))).isEqualTo("NONE");
        assertThat(said(life.habits.score(life.payment(twin, "1").vouchedFor(true))))
                .isEqualTo("NONE");
        assertThat(said(life.score(Life.imitating(Life.OWN, 0), "1"))).contains("LOOK_ALIKE");
    }

    @Test
    void oneHugePaymentStopsExcusingOthersAfterAYear() {
        life.pays(SELLER, "5000").daily(300, "5");
        assertThat(said(life.score(STRANGER, "100"))).doesNotContain("NEW_PAYEE_NEW_SIZE");
        assertThat(said(life.daily(100, "5").score(STRANGER, "100"))).contains("NEW_PAYEE_NEW_SIZE");
    }
}
