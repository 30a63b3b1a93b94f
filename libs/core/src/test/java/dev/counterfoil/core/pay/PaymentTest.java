package dev.counterfoil.core.pay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PaymentTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Order ORDER = new Order(
            "buyer",
            143,
            ChallengeTest.MONAD.address(),
            ChallengeTest.PAYEE,
            ChallengeTest.PAYEE,
            "5",
            new Usd(5),
            Bytes32.of(new byte[32]),
            null,
            null);
    private static final List<UUID> TOKENS = List.of(new UUID(0, 1), new UUID(0, 2), new UUID(0, 3));

    @Test
    void inAnyOrderOfEventsItIsSignedOnlyOnABindingHoldAndNeverUnsigned() {
        var random = new Random(11);
        Set<State> reached = EnumSet.noneOf(State.class);
        for (int round = 0; round < 3000; round++) {
            Instant now = START;
            Payment payment = Payment.asked(RecordIds.first(now), ORDER);
            for (int step = 0; step < 12; step++) {
                now = now.plusSeconds(random.nextInt(10) == 0 ? 3600 : 10);
                Payment next = anyMove(payment, now, random);
                requireLawful(payment, next, now);
                assertThat(Json.read(Json.write(next), Payment.class)).isEqualTo(next);
                reached.add(next.state());
                payment = next;
            }
        }
        assertThat(reached).containsExactly(State.values());
    }

    private static void requireLawful(Payment before, Payment after, Instant now) {
        if (before.validBefore() != null) {
            assertThat(after.authorization()).isEqualTo(before.authorization());
            assertThat(after.state()).isIn(State.SIGNED, State.SETTLED, State.CANCELLED, State.EXPIRED);
            assertThat(after.repeatedUntil(true)).isAfter(now);
        } else if (after.validBefore() != null) {
            assertThat(after.gate().heldUntil()).isEqualTo(after.validBefore());
            assertThat(after.gate().decision()).isNotEqualTo(Level.BLOCK);
            assertThat(before.dueAt()).isAfter(now);
            if (after.gate().decision() == Level.WARN) {
                assertThat(before.state()).isEqualTo(State.APPROVED);
                assertThat(after.gate().reasons()).isEqualTo(before.gate().reasons());
            }
            if (before.approval() != null) {
                assertThat(before.approval().by()).doesNotHaveDuplicates().hasSize(2);
                assertThat(before.approval().declinedBy()).isNull();
            }
        }
        if (before.dueAt() == null) {
            assertThat(after.state()).isEqualTo(before.state());
        }
    }

    private static Payment anyMove(Payment payment, Instant now, Random random) {
        UUID token = TOKENS.get(random.nextInt(TOKENS.size()));
        Level level = List.of(Level.values()).get(random.nextInt(4));
        List<Reason> reasons =
                level.worseThan(Level.LOG) ? List.of(new Reason("r" + random.nextInt(2), level, "So.")) : List.of();
        var said = new Judgement(token, level, reasons, random.nextInt(3) == 0 ? now.plusSeconds(60) : null);
        return switch (random.nextInt(12)) {
            case 0 -> payment.declinedBy(token, now);
            case 1 -> payment.lapsed(now);
            case 2 -> payment.told(random.nextBoolean() ? null : ORDER.nonce());
            case 3 ->
                payment.ended(
                        List.of(State.SETTLED, State.CANCELLED, State.EXPIRED).get(random.nextInt(3)), null);
            case 4, 5, 6 -> payment.judged(said, Approval.asked(2, now.plusSeconds(3600)), now);
            default -> payment.approvedBy(token, now);
        };
    }
}
