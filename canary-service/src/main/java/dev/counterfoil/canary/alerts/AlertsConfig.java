package dev.counterfoil.canary.alerts;

import io.smallrye.config.ConfigMapping;
import java.util.List;
import java.util.Optional;

/** Where alerts may go. */
@ConfigMapping(prefix = "counterfoil.alerts")
public interface AlertsConfig {
    /** Origins that webhooks may use although they are private or not https, such as {@code http://hooks.internal:8080}. */
    Optional<List<String>> privateOrigins();
}
