package dev.counterfoil.core.canary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BaselineTest {
    private static final AccountState UNTOUCHED = new AccountState(0, BigInteger.ZERO, null, null);

    private static AccountState step(AccountState from, Random random) {
        byte[] bytes = new byte[32];
        random.nextBytes(bytes);
        return switch (random.nextInt(3)) {
            case 0 -> new AccountState(from.nonce(), from.wei().add(BigInteger.TEN), from.codeHash(), from.delegate());
            case 1 -> new AccountState(from.nonce() + 1, from.wei().shiftRight(1), from.codeHash(), from.delegate());
            default ->
                new AccountState(
                        from.nonce() + 1,
                        from.wei(),
                        Bytes32.of(bytes),
                        Bytes32.of(bytes).address());
        };
    }

    @Test
    void everyChangeIsNewOnceAndTheSameChangesAfterAReorgAreNot() {
        var random = new Random(11);
        for (int run = 0; run < 300; run++) {
            List<AccountState> history = Stream.iterate(UNTOUCHED, state -> step(state, random))
                    .limit(8)
                    .toList();
            var seen = new HashSet<String>();
            Baseline baseline = Baseline.of(UNTOUCHED);
            for (AccountState state : history.subList(1, 8)) {
                assertThat(seen.addAll(baseline.changes(state, 1).stream()
                                .map(Sighting::key)
                                .toList()))
                        .isTrue();
                baseline = baseline.after(state);
            }
            for (AccountState state : history.subList(random.nextInt(8), 8)) {
                assertThat(baseline.changes(state, 2)).allMatch(change -> seen.contains(change.key()));
                baseline = baseline.after(state);
            }
        }
    }

    @Test
    void anAccountWithAPastIsQuietUntilItChanges() {
        var used = new AccountState(4, BigInteger.TEN, Bytes32.of(Address.ZERO), Address.ZERO);
        assertThat(Baseline.of(used).changes(used, 9)).isEmpty();
        assertThat(Baseline.of(used).changes(new AccountState(5, BigInteger.ONE, null, null), 9))
                .extracting(change -> change.observation().trigger())
                .containsExactly(Trigger.NONCE, Trigger.CODE);
    }
}
