package dev.counterfoil.core.level;

import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A registration's level, with the evidence for each of L0 to L9.
 *
 * @param rungs by level
 */
public record Ladder(List<Rung> rungs) {
    public static final String DEFINITION = "counterfoil.level.v1";
    public static final int TOP = 9;

    /** From this level up an agent is ranked. */
    public static final int RANKED = 7;

    /** Below this level the registry says it all, so a first verdict would add nothing to it. */
    private static final int FIRST_RECORDED = 2;

    /** The balances are those of its present wallets. They are looked at only if it has made a counted payment. */
    public static Ladder of(AgentRecord record, Spending spending, List<Measurement<Usd>> balances) {
        return new Ladder(Stream.concat(RecordLevels.of(record).stream(), ofPayments(spending, balances).stream())
                .toList());
    }

    /** L7 to L9 alone, for wallets with or without a registration. */
    public static List<Rung> ofPayments(Spending spending, List<Measurement<Usd>> balances) {
        return PaymentLevels.of(spending, balances);
    }

    /** The highest that is held. */
    public int level() {
        return rungs.stream().filter(Rung::isHeld).mapToInt(Rung::level).max().orElseThrow();
    }

    public boolean paymentsMeasured() {
        return rungs.stream().skip(RANKED).noneMatch(rung -> rung.result() == Rung.Result.NOT_MEASURED);
    }

    /** Whether this is a new verdict. A level that can only no longer be measured has not been lost. */
    public boolean supersedes(@Nullable Integer recorded) {
        if (recorded == null) {
            return level() >= FIRST_RECORDED;
        }
        return level() > recorded || (level() < recorded && rungs.get(recorded).result() == Rung.Result.NOT_HELD);
    }
}
