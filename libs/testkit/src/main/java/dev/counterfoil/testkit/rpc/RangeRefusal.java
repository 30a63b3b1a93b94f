package dev.counterfoil.testkit.rpc;

import java.util.Locale;

/** How providers are reported to refuse an {@code eth_getLogs} over too many blocks. */
public enum RangeRefusal {
    MONAD(413, -32614, "eth_getLogs is limited to a %d range"),
    QUICKNODE(413, -32614, "eth_getLogs is limited to a %,d range"),
    ALCHEMY(400, -32600, "Under the Free tier plan, you can make eth_getLogs requests with up to a %d block range."),
    BASE(200, -32000, "block range too large"),
    ANKR(200, -32062, "Block range is too large"),
    INFURA(200, -32602, "range %2$d exceeds limit of %1$d"),
    /** It names this limit whatever its real one is. */
    DRPC(400, 35, "ranges over 10000 blocks are not supported on free plan"),
    GETH(200, -32602, "exceed maximum block range %d"),
    OP_GETH(200, -32000, "exceed maximum block range: %d"),
    ERIGON(200, -32602, "query block range exceeds server limit, narrow your filter: %d"),
    RETH(200, -32602, "query exceeds max block range %d"),
    BESU(200, -32005, "Requested range exceeds maximum RPC range limit");

    private final int status;
    private final int code;
    private final String message;

    RangeRefusal(int status, int code, String message) {
        this.status = status;
        this.code = code;
        this.message = message;
    }

    Refusal of(long limit, long asked) {
        return new Refusal(Refused.BLOCK_RANGE, status, code, String.format(Locale.ROOT, message, limit, asked));
    }
}
