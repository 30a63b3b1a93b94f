package dev.counterfoil.indexer.api;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.index.Exclusion;
import dev.counterfoil.index.Transfer;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A transfer as the API gives it. The amount is in token units, and a string because it may not fit a JSON number. */
@RegisterForReflection
@Schema(name = "IndexedTransfer")
public record PaymentView(
        Bytes32 txHash,
        long block,
        int logIndex,
        Instant time,
        Transfer.Direction direction,
        Address wallet,
        Address counterparty,
        Address token,
        String amount,
        @Nullable Usd amountUsd,
        @Nullable Bytes32 nonce,
        boolean counted,
        @Nullable Exclusion exclusion) {
    static PaymentView of(Transfer transfer) {
        return new PaymentView(
                transfer.txHash(),
                transfer.block(),
                transfer.logIndex(),
                transfer.time(),
                transfer.direction(),
                transfer.wallet(),
                transfer.counterparty(),
                transfer.token(),
                transfer.units().toString(),
                transfer.usd(),
                transfer.nonce(),
                transfer.counted(),
                transfer.exclusion());
    }
}
