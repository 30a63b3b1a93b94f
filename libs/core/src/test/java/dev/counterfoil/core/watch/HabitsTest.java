package dev.counterfoil.core.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Properties, over seeded histories of every kind of event. */
class HabitsTest {
    private record Result(Score score, List<Harm> harms) {}

    /** Feeds one event, and gives what was said of it if it is a payment. */
    private interface Step extends Function<Habits, List<Result>> {}

    private static List<Step> history(long seed) {
        var random = new Random(seed);
        List<Step> steps = new ArrayList<>();
        Instant now = new Life().now;
        Address other = Life.SELLER;
        for (int i = 0; i < 600; i++) {
            boolean rush = i / 60 % 5 == 4;
            now = now.plusSeconds(rush ? random.nextInt(60) : random.nextInt(400) == 0 ? 3_000_000 : 86_400);
            if (!rush || i % 60 == 0) {
                other = random.nextInt(15) == 0
                        ? Life.imitating(Life.address("p" + random.nextInt(3)), random.nextInt(3))
                        : Life.address("p" + random.nextInt(1 + i / 4));
            }
            Usd amount =
                    random.nextInt(50) == 0 ? null : new Usd((long) Math.exp(14 + 2.5 * random.nextGaussian()) + 1);
            var payment =
                    new Payment(now, other, amount, random.nextBoolean(), random.nextBoolean() ? amount : null, false);
            int kind = random.nextInt(24);
            steps.add(habits -> {
                switch (kind) {
                    case 0 -> habits.received(payment.payee(), amount);
                    case 1 -> habits.sentNothing(payment.payee());
                    case 2 -> habits.sentUncounted(payment.payee());
                    case 3 -> habits.approved(payment.time());
                    default -> {
                        var result = new Result(habits.score(payment), habits.harms(payment));
                        habits.paid(payment);
                        return List.of(result);
                    }
                }
                return List.of();
            });
        }
        return steps;
    }

    private static List<Result> replay(List<Step> steps, Habits habits) {
        return steps.stream().flatMap(step -> step.apply(habits).stream()).toList();
    }

    @Test
    void theseHistoriesRaiseEveryReason() {
        Set<Signal> raised = EnumSet.noneOf(Signal.class);
        for (int seed = 0; seed < 30; seed++) {
            replay(history(seed), new Life().habits)
                    .forEach(result -> result.score().reasons().forEach(reason -> raised.add(reason.code())));
        }
        assertThat(raised).containsExactly(Signal.values());
    }

    @Test
    void resumingFromTheSavedFormAfterEveryEventGivesTheSameScores() {
        for (int seed = 0; seed < 10; seed++) {
            Habits unbroken = new Life().habits;
            byte[] saved = unbroken.save();
            for (Step step : history(seed)) {
                Habits resumed = Habits.restore(saved);
                assertThat(step.apply(resumed)).isEqualTo(step.apply(unbroken));
                saved = resumed.save();
            }
            assertThat(saved).isEqualTo(unbroken.save());
        }
    }

    @Test
    void askingChangesNothing() {
        var life = new Life();
        replay(history(1), life.habits);
        byte[] before = life.habits.save();
        life.waits(Duration.ofDays(5_000));
        for (Address payee : List.of(Life.address("p0"), Life.STRANGER, Life.imitating(Life.address("p0"), 9))) {
            life.score(payee, "9000");
            life.harms(payee, "9000");
        }
        assertThat(life.habits.save()).isEqualTo(before);
    }

    @Test
    void theStateStaysBoundedAndNeitherStrangersNorPlantingsPushOutARegularPayee() {
        var life = new Life();
        for (int i = 0; i < 30_000; i++) {
            life.pays(i % 100 == 0 ? Life.SELLER : Life.address("p" + i), Integer.toString(40_000 - i))
                    .waits(Duration.ofSeconds(10));
            if (i % 10 == 0) {
                life.habits.sentNothing(Life.imitating(Life.SELLER, i));
            }
        }
        assertThat(life.habits.size()).isEqualTo(Limits.COUNTERPARTIES + Limits.PLANTINGS);
        assertThat(life.habits.save()).hasSizeLessThan(500_000);
        assertThat(life.harms(Life.SELLER, "900000")).isEmpty();
        assertThat(life.harms(Life.address("p1"), "900000")).containsExactly(Harm.Kind.DRAIN);
        assertThat(Life.steady().habits.save()).hasSizeLessThan(700);
    }

    @Test
    void thePercentileIsTheLeastBandThatHoldsNinetyNineInAHundred() {
        var random = new Random(7);
        var amounts = new Amounts();
        List<Long> all = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            long micros = (long) Math.exp(14 + 2 * random.nextGaussian());
            amounts.add(micros);
            all.add(micros);
            all.sort(null);
            long exact = all.get(all.size() - 1 - all.size() / 100);
            assertThat(amounts.ceiling()).isBetween(exact, Math.max(1_000, exact * 5 / 3));
        }
    }

    @Test
    void theLargestAmountsNeitherWrapNorThrow() {
        var life = Life.steady();
        var most = new Payment(life.now, Life.STRANGER, new Usd(Long.MAX_VALUE));
        assertThat(life.habits.score(most).level()).isEqualTo(Score.Level.MAJOR);
        life.habits.paid(most);
        life.habits.paid(most);
        assertThat(Habits.restore(life.habits.save()).score(most)).isEqualTo(life.habits.score(most));
    }
}
