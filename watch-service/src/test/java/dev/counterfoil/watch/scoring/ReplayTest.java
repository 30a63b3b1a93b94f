package dev.counterfoil.watch.scoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Trail;
import dev.counterfoil.index.Transfer;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
    private static final Address WALLET = address(0);
    private static final long DIGEST = 7;

    private static Address address(int number) {
        var bytes = new byte[20];
        new Random(number).nextBytes(bytes);
        return Address.of(bytes);
    }

    private static Instant day(int number) {
        return START.plus(Duration.ofDays(number));
    }

    private static Transfer payment(int day, int payee, long dollars) {
        var usd = new Usd(dollars * 1_000_000);
        return new Transfer(
                Bytes32.of(new byte[32]),
                100 + day,
                0,
                day(day),
                Transfer.Direction.OUT,
                WALLET,
                address(payee),
                Address.ZERO,
                BigInteger.valueOf(usd.micros()),
                usd,
                null,
                null);
    }

    /** A dollar a day to one seller. */
    private static List<Transfer> usual(int days) {
        List<Transfer> payments = new ArrayList<>();
        for (int day = 0; day < days; day++) {
            payments.add(payment(day, 1, 1));
        }
        return payments;
    }

    private static List<Transfer> drainedOn(int day) {
        List<Transfer> payments = usual(day);
        payments.add(payment(day, 2, 950));
        return payments;
    }

    private static Stretch stretch(List<Transfer> payments, long coveredFrom, List<Stored> stored) {
        return new Stretch(
                new Subject(1, new Agent.Enrolled(1, 1, "buyer", null, false, List.of(WALLET))),
                new Trail(true, START, DIGEST, 0, 0, List.of(new Trail.Shown(WALLET, coveredFrom, Long.MAX_VALUE))),
                new Mark(false, true, START, START, DIGEST, 0, 0, Mark.START),
                null,
                payments.stream()
                        .map(paid -> new Trail.Event(paid.position(), paid.time(), paid))
                        .toList(),
                stored,
                0,
                true);
    }

    private static List<Harm> opened(int drainDay, long coveredFrom, int today) {
        return new Replay(stretch(drainedOn(drainDay), coveredFrom, List.of()), day(today))
                .given
                .get(drainDay)
                .opens();
    }

    @Test
    void anOldPaymentWhoseLookBackIsNotIndexedOpensNoDrain() {
        assertThat(opened(20, 1, 180)).isEmpty();
        assertThat(opened(20, 1, 110)).as("within 90 days").hasSize(1);
        assertThat(opened(30, 1, 180)).as("with its whole look-back").hasSize(1);
        assertThat(opened(20, 0, 180)).as("indexed from the chain's start").hasSize(1);
    }

    /** Replays a history whose last payment was scored when the agent had other wallets. */
    private static Replay reviewed(List<Transfer> payments, Score.Level level, Set<Harm.Kind> harms) {
        Transfer last = payments.get(payments.size() - 1);
        var before = new Stored(
                0,
                last.position(),
                0,
                false,
                new UUID(0, 0),
                last.txHash(),
                WALLET,
                last.usd(),
                level,
                harms,
                DIGEST + 1,
                1_000,
                null,
                null);
        return new Replay(stretch(payments, 0, List.of(before)), day(60));
    }

    @Test
    void otherWalletsWorsenAVerdictAndNeverClearOne() {
        Replay hidden = reviewed(drainedOn(40), Score.Level.NONE, Set.of());
        assertThat(hidden.withdrawn).extracting(Replay.Withdrawn::cause).containsExactly(Replay.Cause.OTHER_WALLETS);
        assertThat(hidden.given.get(40).opens()).extracting(Harm::kind).containsExactly(Harm.Kind.DRAIN);

        Replay major = reviewed(drainedOn(40), Score.Level.MAJOR, Set.of());
        assertThat(major.withdrawn).isEmpty();
        assertThat(major.opened).hasSize(1);

        assertThat(reviewed(usual(2), Score.Level.NONE, Set.of())
                        .given
                        .get(1)
                        .score()
                        .level())
                .isEqualTo(Score.Level.UNSCORED);
        assertThat(reviewed(usual(40), Score.Level.MAJOR, Set.of(Harm.Kind.DRAIN)).withdrawn)
                .isEmpty();
    }

    /** As a round does it, with a node that finds every payee it is asked about to be a plain key. */
    private static List<Replay.Given> scored(List<Transfer> payments) {
        var first = new Replay(stretch(payments, 0, List.of()), day(400));
        var code = new PayeeState.Code(PayeeState.CodeKind.PLAIN_KEY, null, null, false, null);
        var plainKey = new PayeeState(
                new Measurement.Measured<>(code, "test", START, 1, "test"),
                new Measurement.NotMeasured<>("not asked"),
                new Measurement.NotMeasured<>("not asked"));
        Map<Address, PayeeState> payees = new HashMap<>();
        first.doubtful.forEach(paid -> payees.put(paid.counterparty(), plainKey));
        return first.knowing(new Facts(payees, Map.of(), Set.of())).given;
    }

    private static List<Transfer> continued(List<Transfer> past, int days, Random random) {
        List<Transfer> payments = new ArrayList<>(past);
        for (int day = past.size(); day < past.size() + days; day++) {
            long dollars = random.nextInt(12) == 0 ? 1L << random.nextInt(20) : 1;
            payments.add(payment(day, 1 + random.nextInt(12), dollars));
        }
        return payments;
    }

    @Test
    void noLaterPaymentChangesAnEarlierScore() {
        var random = new Random(4);
        for (int trial = 0; trial < 200; trial++) {
            List<Transfer> past = continued(usual(random.nextInt(40)), 1 + random.nextInt(40), random);
            assertThat(scored(continued(past, 60, random)).subList(0, past.size()))
                    .isEqualTo(scored(continued(past, 60, random)).subList(0, past.size()))
                    .isEqualTo(scored(past));
        }
    }
}
