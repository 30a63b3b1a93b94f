package dev.counterfoil.watch.report;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Feature;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.watch.standing.Sheet;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A payment's score, as its record has it.
 *
 * @param id of that record, which may hold other scores of the agent too
 * @param historySince how far back the index reached when it was scored
 */
@RegisterForReflection(ignoreNested = false)
public record ScoredPayment(
        UUID id,
        String agent,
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
        @Nullable String unscored,
        @Nullable Instant historySince) {

    static ScoredPayment of(UUID id, Sheet sheet, long position) {
        Sheet.Scored scored = sheet.payments().stream()
                .filter(payment -> payment.position() == position)
                .findFirst()
                .orElseThrow();
        return new ScoredPayment(
                id,
                sheet.agent(),
                scored.txHash(),
                scored.block(),
                scored.logIndex(),
                scored.time(),
                scored.payee(),
                scored.amountUsd(),
                scored.score(),
                scored.level(),
                scored.reasons(),
                scored.notMeasured(),
                scored.unscored(),
                sheet.historySince());
    }
}
