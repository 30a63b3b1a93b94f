package dev.counterfoil.canary.alerts;

import io.smallrye.config.ConfigMapping;
import java.util.Optional;

/** The relay for alerts by e-mail. */
@ConfigMapping(prefix = "counterfoil.smtp")
public interface SmtpConfig {
    /** {@code smtp://[USER:PASSWORD@]HOST[:PORT]}, or {@code smtps://}. */
    Optional<String> url();

    Optional<String> from();
}
