package dev.counterfoil.pass;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;

/** Who issues Passes here, and with what key. */
@ConfigMapping(prefix = "counterfoil.pass")
public interface PassConfig {
    /** The name in every Pass's {@code iss}. */
    @WithDefault("counterfoil")
    String issuer();

    /** An Ed25519 private key in PEM. */
    Optional<String> key();

    /** A file that holds such a key. */
    Optional<String> keyFile();

    /** Issue unsigned Passes, which need no key. */
    @WithDefault("false")
    boolean shadow();
}
