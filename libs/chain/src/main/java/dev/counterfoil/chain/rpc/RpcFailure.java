package dev.counterfoil.chain.rpc;

import java.util.List;
import java.util.OptionalLong;

/** A call that got no answer, after any retries. The message is in our words: it holds no URL and no node's text. */
public final class RpcFailure extends RuntimeException {
    /** What a caller can do about it. */
    public enum Kind {
        /** The node limits the blocks in one call. */
        RANGE_TOO_WIDE("the node limits the blocks in one call"),
        /** This question has too large an answer; another of the same width may not. */
        TOO_LARGE("the answer would be too large"),
        RATE_LIMITED("the node's rate limit was reached"),
        PAST_HEAD("the node does not have that block yet"),
        PRUNED("the node no longer has that history"),
        UNSUPPORTED("the node does not support the call"),
        /** The code that was called reverted or ran out of gas. */
        REVERTED("the call failed on chain"),
        WRONG_CHAIN("the node serves another chain"),
        UNAVAILABLE("the node is unavailable"),
        /** An error that is not recognised. */
        REFUSED("the node refused the call");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    private final Kind kind;
    private final long hint;

    RpcFailure(Kind kind) {
        this(kind, "", 0);
    }

    RpcFailure(Kind kind, String detail) {
        this(kind, detail, 0);
    }

    RpcFailure(Kind kind, String detail, long hint) {
        super(detail.isEmpty() ? kind.words : kind.words + ": " + detail, null, false, false);
        this.kind = kind;
        this.hint = hint;
    }

    public Kind kind() {
        return kind;
    }

    /** How many blocks the node says would work. Some nodes overstate it. */
    public OptionalLong hint() {
        return hint > 0 ? OptionalLong.of(hint) : OptionalLong.empty();
    }

    /** Whether the failure is an {@code RpcFailure} of one of these kinds. */
    public static boolean is(Throwable failure, Kind... kinds) {
        return failure instanceof RpcFailure rpc && List.of(kinds).contains(rpc.kind);
    }
}
