package dev.counterfoil.canary;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** How often canaries are read, and how many there may be. */
@ConfigMapping(prefix = "counterfoil.canary")
public interface CanaryConfig {
    /** The rest between sweeps. With the sweep itself, the default keeps a fire within two minutes. */
    @WithDefault("PT90S")
    Duration interval();

    /** Retired ones do not count. */
    @WithDefault("25")
    int maxPerOperator();
}
