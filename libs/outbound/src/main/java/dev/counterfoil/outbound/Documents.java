package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.DocumentUri;
import dev.counterfoil.outbound.Failure.Kind;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Optional;

/** The bytes behind an on-chain URI, whatever its form. */
@Singleton
@Startup
public final class Documents {
    private final Outbound outbound;
    private final Gateways gateways;

    public Documents(Outbound outbound, OutboundConfig config) {
        this.outbound = outbound;
        this.gateways = new Gateways(outbound, config);
    }

    /** Never fails. A {@link Document} from IPFS may differ from its CID: it says so. */
    public Uni<Fetched> fetch(DocumentUri uri) {
        if (uri instanceof DocumentUri.Web web) {
            return outbound.get(web.url()).map(Documents::served);
        } else if (uri instanceof DocumentUri.Ipfs ipfs) {
            return gateways.fetch(ipfs);
        }
        return Uni.createFrom().item(offline(uri));
    }

    /** The host at which fetching this will first wait its turn. Empty if the result comes at once, with no request. */
    public Optional<String> host(DocumentUri uri) {
        if (uri instanceof DocumentUri.Web web && !outbound.refuses(web.url())) {
            return Optional.of(Outbound.host(web.url()));
        }
        return uri instanceof DocumentUri.Ipfs ipfs ? gateways.firstHost(ipfs) : Optional.empty();
    }

    private static Fetched served(Outcome outcome) {
        if (outcome instanceof Answer answer) {
            return answer.ok()
                    ? new Document(answer.body(), answer.mediaType(), Optional.empty(), Optional.empty())
                    : answer;
        }
        return (Failure) outcome;
    }

    private static Fetched offline(DocumentUri uri) {
        if (uri instanceof DocumentUri.Inline inline) {
            return new Document(inline.content(), inline.mediaType(), inline.compressed(), Optional.empty());
        } else if (uri instanceof DocumentUri.Unsupported unsupported) {
            return new Failure(Kind.UNSUPPORTED, unsupported.reason());
        }
        return new Failure(
                Kind.MALFORMED,
                uri instanceof DocumentUri.Malformed malformed ? malformed.reason() : "the URI is empty");
    }
}
