package dev.counterfoil.ledger.log;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;

/** The log's identity, and where it keeps its word outside the database. None of it has a default. */
@ConfigMapping(prefix = "counterfoil.log")
public interface LogConfig {
    /** The log's name, such as {@code counterfoil.example.com/log}. */
    String origin();

    /** A file with an Ed25519 private key in PEM. */
    Path keyFile();

    /** Holds the newest checkpoint. Every replica must share it, and it must never be restored with the database. */
    Path folder();

    /** Lets the database's tree go on under {@code origin}, if that has never signed anything. */
    @WithDefault("false")
    boolean newOrigin();
}
