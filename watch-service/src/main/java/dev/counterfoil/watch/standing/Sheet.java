package dev.counterfoil.watch.standing;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Feature;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.recorder.Entry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record of some scores of one agent. It is the only place where a score's reasons are kept.
 *
 * @param agent its token id or its enrolled name
 * @param historySince how far back the index reached for it
 */
@RegisterForReflection(ignoreNested = false)
public record Sheet(
        String definition,
        long chainId,
        String agent,
        @Nullable Instant historySince,
        List<Scored> payments) {
    public static final Entry.Kind KIND = new Entry.Kind("watch.scores", 1);

    /** Enough to spread a record's cost, and few enough for a receipt to stay small. */
    public static final int MOST_PAYMENTS = 100;

    /**
     * A payment and its score.
     *
     * @param amountUsd null if the token is not a dollar
     * @param score null if it is unscored
     * @param unscored why it is
     */
    public record Scored(
            Bytes32 txHash,
            long block,
            int logIndex,
            Instant time,
            Address payee,
            @Nullable Usd amountUsd,
            @Nullable BigDecimal score,
            Score.Level level,
            List<Score.Reason> reasons,
            List<Feature> notMeasured,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String unscored) {

        public static Scored of(Transfer payment, Score score) {
            return new Scored(
                    payment.txHash(),
                    payment.block(),
                    payment.logIndex(),
                    payment.time(),
                    payment.counterparty(),
                    payment.usd(),
                    score.score(),
                    score.level(),
                    score.reasons(),
                    score.notMeasured(),
                    score.unscored());
        }

        public long position() {
            return Counterparty.position(block, logIndex);
        }
    }
}
