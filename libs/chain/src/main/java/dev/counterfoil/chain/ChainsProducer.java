package dev.counterfoil.chain;

import io.quarkus.runtime.Startup;
import io.vertx.core.Vertx;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Connects at start-up, so that a bad setting fails the boot and no event loop waits for a node. */
@Singleton
class ChainsProducer {
    @Produces
    @Singleton
    @Startup
    Chains chains(
            Vertx vertx, @ConfigProperty(name = "counterfoil.rpc") Optional<List<String>> urls, ChainsConfig config) {
        return Chains.connect(vertx, urls.orElse(List.of()), config.chains());
    }

    void close(@Disposes Chains chains) {
        chains.close();
    }
}
