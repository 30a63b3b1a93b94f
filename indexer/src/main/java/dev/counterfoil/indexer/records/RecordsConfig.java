package dev.counterfoil.indexer.records;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** How often strangers are asked. */
@ConfigMapping(prefix = "counterfoil.records")
public interface RecordsConfig {
    /** Each document and each endpoint is asked again after this long. */
    @WithDefault("1d")
    Duration round();
}
