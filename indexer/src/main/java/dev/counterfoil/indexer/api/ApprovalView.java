package dev.counterfoil.indexer.api;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Approvals.Approval;
import dev.counterfoil.index.Approvals.Via;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** An approval as the API gives it. The amount is in token units; Permit2's expiration is in Unix seconds. */
@RegisterForReflection
@Schema(name = "IndexedApproval")
public record ApprovalView(
        Bytes32 txHash,
        long block,
        int logIndex,
        Instant time,
        Address wallet,
        Address token,
        Address spender,
        Via via,
        String amount,
        boolean unlimited,
        @Nullable Long expiration) {
    static ApprovalView of(Approval approval) {
        int bits = approval.via() == Via.PERMIT2 ? 160 : 256;
        return new ApprovalView(
                approval.txHash(),
                approval.block(),
                approval.logIndex(),
                approval.time(),
                approval.wallet(),
                approval.token(),
                approval.spender(),
                approval.via(),
                approval.units().toString(),
                approval.units().bitCount() == bits,
                approval.expiration());
    }
}
