package dev.counterfoil.gate;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** The Gate's settings. */
@ConfigMapping(prefix = "counterfoil.gate")
public interface GateConfig {
    /** How long a check waits for a payee's facts before it answers with what it has. */
    @WithDefault("2s")
    Duration deadline();

    /** How many payees' facts are kept in memory, at about 3 KB each. */
    @WithDefault("50000")
    int warmPayees();
}
