package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.rpc.RpcFailure;
import org.jboss.logging.Logger;

/** A reason, fit for an answer, why something could not be measured. */
final class Unreadable extends RuntimeException {
    private static final Logger LOG = Logger.getLogger(Unreadable.class);

    Unreadable(String why) {
        super(why, null, false, false);
    }

    /** Any other failure is a fault of ours, and is logged. */
    static String why(Throwable failure) {
        if (failure instanceof Unreadable || failure instanceof RpcFailure) {
            return String.valueOf(failure.getMessage());
        }
        LOG.error("A probe failed", failure);
        return "the probe failed; the server's log has the cause";
    }
}
