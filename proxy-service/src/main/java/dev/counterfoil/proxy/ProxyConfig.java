package dev.counterfoil.proxy;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The proxy's own listener, its key, and where it may connect. */
@ConfigMapping(prefix = "counterfoil.proxy")
public interface ProxyConfig {
    /** With -1 nothing listens, though connections and rules can still be set. */
    @WithDefault("1800")
    int port();

    @WithDefault("${quarkus.http.host}")
    String host();

    /** 64 hex digits. It encrypts credentials and makes the CA, so every replica needs the same. */
    Optional<String> key();

    Optional<Path> keyFile();

    /** Addresses and CIDR ranges that connections may lead to although they are not public. */
    Optional<List<String>> privateNetworks();

    /** A PEM file of authorities to trust upstream, besides the JVM's. */
    Optional<Path> upstreamCa();

    /** Without it no connection pays. */
    Optional<URI> signerUrl();
}
