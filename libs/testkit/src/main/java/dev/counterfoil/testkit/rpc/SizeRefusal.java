package dev.counterfoil.testkit.rpc;

import java.util.Locale;

/** How providers are reported to refuse an {@code eth_getLogs} that matches too many logs. */
public enum SizeRefusal {
    INFURA(200, -32005, "query returned more than %d results. Try with this block range [0x%x, 0x%x]."),
    ALCHEMY(400, -32602, "Log response size exceeded. This block range should work: [0x%2$x, 0x%3$x]"),
    ERIGON(200, -32602, "query returns too many logs, narrow your filter: %d"),
    RETH(200, -32602, "query exceeds max results %d, retry with the range %d-%d"),
    NETHERMIND(200, -32005, "Too many logs requested. Max logs per response is %d.");

    private final int status;
    private final int code;
    private final String message;

    SizeRefusal(int status, int code, String message) {
        this.status = status;
        this.code = code;
        this.message = message;
    }

    Refusal of(int limit, long from, long to) {
        return new Refusal(Refused.LOG_COUNT, status, code, String.format(Locale.ROOT, message, limit, from, to));
    }
}
