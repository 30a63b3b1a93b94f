package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Notary;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.InvalidInput;
import jakarta.inject.Singleton;
import jakarta.ws.rs.Produces;
import java.io.IOException;
import java.nio.file.Files;

/** Reads the log's key at start-up, so that a missing one stops the process there. */
final class Notaries {
    private Notaries() {}

    @Produces
    @Singleton
    static Notary notary(LogConfig config) {
        try {
            return new Notary(config.origin(), SigningKey.fromPem(Files.readString(config.keyFile())));
        } catch (IOException unreadable) {
            throw new InvalidInput("cannot read " + config.keyFile()).in("counterfoil.log.key-file");
        } catch (InvalidInput invalid) {
            throw invalid.in("counterfoil.log");
        }
    }
}
