package dev.counterfoil.portal;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where the APIs are. */
@ConfigMapping(prefix = "counterfoil.portal")
public interface PortalConfig {
    /** Serves every API that {@link #urls} does not place elsewhere. */
    URI apiUrl();

    /** By service: gate, indexer, watch, blast, pass, canary, proxy, signer, ledger or status. */
    Map<String, URI> urls();

    /** Web origins, besides loopback, whose pages may call {@code /mcp}. */
    Optional<List<String>> mcpOrigins();

    /** Seals the Desk's cookies. Without it each process makes up its own, and a restart signs everyone out. */
    Optional<String> sessionKey();

    /** With it, the services believe the portal about which address an anonymous visitor has. */
    @WithDefault("${counterfoil.anonymous.portal-secret:}")
    Optional<String> visitorSecret();
}
