package dev.counterfoil.outbound;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Where the guarded client may go, and how much it will take. */
@ConfigMapping(prefix = "counterfoil.outbound")
public interface OutboundConfig {
    @WithDefault("public")
    Reach reach();

    /** Origins, asked in order. Those named here may be private; if none is named, public ones are used. */
    Optional<List<String>> ipfsGateways();

    /** The pause between one answer from a host and the next request to it. */
    @WithDefault("PT1S")
    Duration gap();

    /** For a whole request, from DNS to the last byte of the last redirect. Waiting for a turn is not counted. */
    @WithDefault("PT10S")
    Duration timeout();

    /** For a body, both as sent and after decompression. */
    @WithDefault("1048576")
    int maxBytes();

    /** The longest wait for a turn at a host. */
    @WithDefault("PT30S")
    Duration maxWait();

    /** Requests in flight, over all hosts. */
    @WithDefault("32")
    int concurrency();

    enum Reach {
        PUBLIC,
        /** For the demo and tests: loopback addresses, and no name but {@code localhost}. */
        LOOPBACK,
        NONE
    }
}
