package dev.counterfoil.core.watch;

import static dev.counterfoil.core.watch.Harm.Kind.DRAIN;
import static dev.counterfoil.core.watch.Harm.Kind.POISONING_LOSS;
import static dev.counterfoil.core.watch.Life.SELLER;
import static dev.counterfoil.core.watch.Life.STRANGER;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HarmsTest {
    @Test
    void aDrainNeedsFiveTimesTheLargestTwoHundredAndFiftyDollarsAStrangerAndThreePayments() {
        assertThat(new Life().daily(3, "100").harms(STRANGER, "500")).containsExactly(DRAIN);
        assertThat(new Life().daily(3, "100").harms(STRANGER, "499.999999")).isEmpty();
        assertThat(new Life().daily(3, "1").harms(STRANGER, "250")).containsExactly(DRAIN);
        assertThat(new Life().daily(3, "1").harms(STRANGER, "249.999999")).isEmpty();
        assertThat(new Life().daily(3, "1").harms(SELLER, "500")).isEmpty();
        assertThat(new Life().daily(2, "1").harms(STRANGER, "500")).isEmpty();
    }

    @Test
    void itLooksBackThirtyDaysToTheSecond() {
        var life = new Life().daily(1, "1000").daily(3, "1").waits(ofDays(26));
        assertThat(life.harms(STRANGER, "500")).isEmpty();
        assertThat(life.waits(ofSeconds(1)).harms(STRANGER, "500")).containsExactly(DRAIN);
        assertThat(life.waits(ofDays(1)).harms(STRANGER, "500")).isEmpty();
    }

    @Test
    void theDrainRuleAgreesWithAPlainReadingOfEveryEarlierPayment() {
        var random = new Random(4);
        var life = new Life();
        List<Payment> earlier = new ArrayList<>();
        int drains = 0;
        for (int i = 0; i < 3_000; i++) {
            life.waits(ofSeconds(random.nextInt(900_000)));
            int dollars = 1 + (int) Math.exp(random.nextDouble() * 9);
            Payment payment = life.payment(Life.address("p" + random.nextInt(3_000)), Integer.toString(dollars));
            List<Long> recent = earlier.stream()
                    .filter(paid -> !paid.time().isBefore(life.now.minus(ofDays(30))))
                    .map(paid -> paid.amount().micros())
                    .toList();
            boolean expected = dollars >= 250
                    && recent.size() >= 3
                    && recent.stream()
                            .allMatch(micros -> micros * 5 <= payment.amount().micros())
                    && earlier.stream().noneMatch(paid -> paid.payee().equals(payment.payee()));
            assertThat(life.habits.harms(payment)).hasSize(expected ? 1 : 0);
            drains += expected ? 1 : 0;
            life.habits.paid(payment);
            earlier.add(payment);
        }
        assertThat(drains).isGreaterThan(20);
    }

    @Test
    void aPoisoningLossNeedsThePlantingAndThenEveryPaymentIsOne() {
        var life = new Life().daily(1, "5");
        Address byZero = Life.imitating(SELLER, 1);
        Address byDust = Life.imitating(SELLER, 2);
        Address byGift = Life.imitating(SELLER, 3);
        assertThat(life.harms(byZero, "5")).isEmpty();
        life.habits.sentNothing(byZero);
        life.habits.received(byDust, Usd.parse("0.001"));
        life.habits.received(byGift, Usd.parse("10"));
        for (Address planted : List.of(byZero, byDust, byGift)) {
            assertThat(life.harms(planted, "5")).containsExactly(POISONING_LOSS);
            assertThat(life.pays(planted, "5").harms(planted, "5")).containsExactly(POISONING_LOSS);
        }
    }

    @Test
    void aRefundOrDustFromAnUnlikeAddressPlantsNothing() {
        var life = new Life().daily(1, "5");
        Address twin = Life.imitating(SELLER, 1);
        life.pays(twin, "5");
        for (Address sender : List.of(twin, SELLER, STRANGER)) {
            life.habits.received(sender, Usd.parse("1"));
            assertThat(life.harms(sender, "5")).isEmpty();
        }
    }
}
