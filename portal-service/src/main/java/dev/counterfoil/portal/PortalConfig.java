package dev.counterfoil.portal;

import io.smallrye.config.ConfigMapping;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.net.URI;

/** Where the APIs are. */
@ConfigMapping(prefix = "counterfoil.portal")
public interface PortalConfig {
    /** Serves every API that {@link #urls} does not place elsewhere. */
    URI apiUrl();

    /** By service: gate, indexer, watch, blast, pass, canary, proxy, signer, ledger or status. */
    Map<String, URI> urls();

    /** Web origins, besides loopback, whose pages may call {@code /mcp}. */
    Optional<List<String>> mcpOrigins();
}
