package dev.counterfoil.core.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.facts.Movements.Movement;
import dev.counterfoil.core.facts.PayeeFlows.Flow;
import dev.counterfoil.core.facts.PayeeFlows.Forwarding;
import dev.counterfoil.core.facts.PayeeFlows.Swaps;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MovementsTest {
    private static final Address PAYEE = party(99);

    @Test
    void forwardingNeedsThreeReceiptsAndFourFifthsGoneInTenMinutes() {
        assertThat(relay(3, "8", 600)).isEqualTo(new Forwarding(true, new BigDecimal("0.8"), 600L));
        assertThat(relay(2, "10", 5)).isEqualTo(new Forwarding(false, BigDecimal.ONE, 5L));
        assertThat(relay(3, "7.999999", 5)).isEqualTo(new Forwarding(false, new BigDecimal("0.7999"), 5L));
        assertThat(relay(3, "10", 601)).isEqualTo(new Forwarding(false, BigDecimal.ZERO, null));
    }

    @Test
    void aPayeeWithoutTransfersHasNoShares() {
        assertThat(of().forwarding()).isEqualTo(new Forwarding(false, null, null));
        assertThat(of().swaps(Set.of())).isEqualTo(new Swaps(false, null, List.of()));
    }

    @Test
    void moneyThatLeftBeforeAReceiptDidNotForwardIt() {
        assertThat(of(out(1, "10", 0), in(2, "10", 0)).forwarding().share()).isZero();
    }

    @Test
    void dustDoesNotMoveTheMedianWait() {
        var moves = of(in(1, "100", 0), in(2, "0.01", 299), in(2, "0.01", 299), out(3, "100.02", 300));

        assertThat(moves.forwarding().medianSeconds()).isEqualTo(300);
    }

    @Test
    void itSwapsOnceHalfItsOutflowGoesToVenues() {
        assertThat(of(out(1, "5", 0), out(2, "5", 1)).swaps(Set.of(party(1))))
                .isEqualTo(new Swaps(true, new BigDecimal("0.5"), List.of(party(1))));
        assertThat(of(out(1, "4.99", 0), out(2, "5", 1)).swaps(Set.of(party(1))).swaps())
                .isFalse();
    }

    @Test
    void anExitIsExaminedByItsLargestTransferUnlessItIsSlight() {
        var moves = of(out(1, "10", 0), out(1, "80", 1), out(2, "9", 2), out(3, "1", 3));

        assertThat(moves.exitsToExamine()).containsExactly(out(1, "80", 1), out(2, "9", 2));
    }

    @Test
    void fundersAreSummedAndOnlyTheLargestAreListed() {
        var moves = of(in(1, "1", 0), in(2, "3", 1), in(3, "2", 2), in(4, "0.5", 3), in(1, "4", 4));

        assertThat(moves.funding().funders())
                .containsExactly(
                        new Flow(party(1), Usd.parse("5")),
                        new Flow(party(2), Usd.parse("3")),
                        new Flow(party(3), Usd.parse("2")));
    }

    @Test
    void forgedZeroTransfersAndTransfersToItselfChangeNothing() {
        var random = new Random(1);
        for (int round = 0; round < 300; round++) {
            List<Movement> real = history(random);
            var poisoned = new ArrayList<Movement>();
            for (Movement move : real) {
                long second = move.time().getEpochSecond();
                poisoned.addAll(List.of(in(50, "0", second), move, out(51, "0", second), out(99, "7", second)));
            }
            var expected = new Movements(PAYEE, real);
            var actual = new Movements(PAYEE, poisoned);

            assertThat(actual.forwarding()).isEqualTo(expected.forwarding());
            assertThat(actual.funding()).isEqualTo(expected.funding());
            assertThat(actual.exitsToExamine()).isEqualTo(expected.exitsToExamine());
        }
    }

    @Test
    void theForwardedShareAgreesWithFollowingEachDollarByItself() {
        var random = new Random(2);
        for (int round = 0; round < 500; round++) {
            List<Movement> moves = history(random);
            var held = new ArrayList<Instant>();
            int received = 0;
            int forwarded = 0;
            for (Movement move : moves) {
                held.removeIf(since -> since.plusSeconds(600).isBefore(move.time()));
                for (int dollar = 0; dollar < move.amount().dollars().intValueExact(); dollar++) {
                    if (move.to().equals(PAYEE)) {
                        held.add(move.time());
                        received++;
                    } else if (!held.isEmpty()) {
                        held.remove(0);
                        forwarded++;
                    }
                }
            }

            assertThat(new Movements(PAYEE, moves).forwarding().share())
                    .isEqualByComparingTo(BigDecimal.valueOf(forwarded * 10_000L / received, 4));
        }
    }

    /** Whole dollars, starting with a receipt. */
    private static List<Movement> history(Random random) {
        var moves = new ArrayList<>(List.of(in(1, "5", 0)));
        long second = 0;
        for (int left = random.nextInt(30); left > 0; left--) {
            second += random.nextInt(400);
            String amount = Integer.toString(1 + random.nextInt(20));
            int other = random.nextInt(6);
            moves.add(random.nextBoolean() ? in(other, amount, second) : out(other, amount, second));
        }
        return moves;
    }

    private static Forwarding relay(int receipts, String passedOnOfTen, long wait) {
        var moves = new ArrayList<Movement>();
        for (long i = 0; i < receipts; i++) {
            moves.add(in(1, "10", i * 3600));
            moves.add(out(2, passedOnOfTen, i * 3600 + wait));
        }
        return new Movements(PAYEE, moves).forwarding();
    }

    private static Movements of(Movement... moves) {
        return new Movements(PAYEE, List.of(moves));
    }

    private static Movement in(int from, String usd, long second) {
        return new Movement(party(from), PAYEE, Usd.parse(usd), Instant.ofEpochSecond(second), Bytes32.of(PAYEE));
    }

    private static Movement out(int to, String usd, long second) {
        return new Movement(PAYEE, party(to), Usd.parse(usd), Instant.ofEpochSecond(second), Bytes32.of(PAYEE));
    }

    private static Address party(int number) {
        return new Address("0x%040x".formatted(number));
    }
}
