package dev.counterfoil.indexer.wallets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.Profiles;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PassThroughTest {
    private static final Token USDC = Profiles.LOCAL.tokens().get(0);

    @Test
    void aSumThatIsSplitPassesThrough() {
        assertThat(counted(100, -60, -39)).isEmpty();
    }

    @Test
    void oneReceiptExcusesOnePayment() {
        assertThat(counted(100, -100, -100, -7)).containsExactly(100L, 7L);
    }

    @Test
    void aReceiptInAnotherTransactionExcusesNothing() {
        assertThat(PassThrough.mark(List.of(movement(1, 100), movement(2, -100))))
                .allMatch(each -> each.exclusion() == null);
    }

    @Test
    void neverMoreIsExcusedThanCameInPlusTwoPercent() {
        var random = new Random(9);
        for (int i = 0; i < 2000; i++) {
            long[] amounts = random.longs(1 + random.nextInt(6), 95, 105)
                    .map(amount -> random.nextBoolean() ? amount : -amount)
                    .toArray();
            long received = Arrays.stream(amounts).filter(amount -> amount > 0).sum();
            long sent = received - Arrays.stream(amounts).sum();
            long excused =
                    sent - counted(amounts).stream().mapToLong(Long::longValue).sum();
            assertThat(excused * 100).isLessThanOrEqualTo(received * 102);
        }
    }

    /** Of one transaction's transfers, in when positive and out when negative, those out that are not marked. */
    private static List<Long> counted(long... amounts) {
        return PassThrough.mark(Arrays.stream(amounts)
                        .mapToObj(amount -> movement(1, amount))
                        .toList())
                .stream()
                .filter(each -> each.outgoing() && each.exclusion() == null)
                .map(each -> each.units().longValueExact())
                .toList();
    }

    private static Movement movement(int transaction, long amount) {
        var log = new Log(USDC.address(), List.of(), "0x", 1, Abi.word(1), Abi.word(transaction), 0, null);
        return new Movement(
                log,
                USDC,
                Abi.word(1).address(),
                amount < 0,
                Address.ZERO,
                BigInteger.valueOf(Math.abs(amount)),
                null,
                null);
    }
}
