package dev.counterfoil.core.proxy;

/** A body that is refused as MCP. It never quotes the body. */
public final class BadMessage extends RuntimeException {
    static final int PARSE_ERROR = -32700;
    static final int INVALID_REQUEST = -32600;
    static final int HEADER_MISMATCH = -32020;

    private final int rpcCode;

    BadMessage(int rpcCode, String detail) {
        super(detail, null, false, false);
        this.rpcCode = rpcCode;
    }

    public int rpcCode() {
        return rpcCode;
    }
}
