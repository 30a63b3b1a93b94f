package dev.counterfoil.signer;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The signer's keys, whom it asks, and its limits. */
@ConfigMapping(prefix = "counterfoil.signer")
public interface SignerConfig {
    /** A folder of encrypted keystore files. Every replica needs the same one. */
    Path keystore();

    /** A file, so that the passphrase is in no process's environment. */
    Path passphraseFile();

    URI gateUrl();

    /** Where {@code /log/checkpoint} is. */
    @WithDefault("${counterfoil.signer.gate-url}")
    URI ledgerUrl();

    /** Without one there are no transfers. */
    Optional<URI> facilitatorUrl();

    /** The value of an Authorization header for the facilitator. */
    Optional<String> facilitatorAuthorization();

    /** No authorization lasts longer, whatever the seller asks. */
    @WithDefault("5m")
    Duration longestLife();

    /** How long a warned payment waits to be approved and collected. */
    @WithDefault("1h")
    Duration approvalTime();

    /** No anchor is sent at a higher gas price. */
    @WithDefault("200")
    long highestGasGwei();
}
