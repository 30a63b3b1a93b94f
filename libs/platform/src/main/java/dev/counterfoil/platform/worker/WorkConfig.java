package dev.counterfoil.platform.worker;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** Whether workers run on their own schedules or on cron's. */
@ConfigMapping(prefix = "counterfoil.work")
public interface WorkConfig {
    /** Do what is due and exit. */
    @WithDefault("false")
    boolean once();

    /** How often cron starts such a process. Its workers are overdue after twice this. */
    @WithDefault("1h")
    Duration cronPeriod();

    /** End when standard input does, as the command's children must. */
    @WithDefault("false")
    boolean exitWithParent();
}
