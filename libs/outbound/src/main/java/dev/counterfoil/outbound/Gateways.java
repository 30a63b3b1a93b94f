package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.CidCheck;
import dev.counterfoil.core.uri.DocumentUri.Ipfs;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.outbound.Failure.Kind;
import dev.counterfoil.outbound.OutboundConfig.Reach;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Fetches IPFS content from one gateway after another. None is trusted: what it serves is checked against the CID. */
final class Gateways {
    private static final List<String> PUBLIC = List.of("https://ipfs.io", "https://gateway.pinata.cloud");

    private final Outbound outbound;
    private final List<WebUrl> origins;
    /** Whether the admin named the origins, and so they may be private. */
    private final boolean own;

    Gateways(Outbound outbound, OutboundConfig config) {
        this.outbound = outbound;
        this.origins = config.ipfsGateways().orElse(PUBLIC).stream()
                .map(Gateways::origin)
                .toList();
        this.own = config.ipfsGateways().isPresent() && config.reach() == Reach.PUBLIC;
    }

    private record Source(WebUrl url, boolean own) {}

    Uni<Fetched> fetch(Ipfs uri) {
        List<Source> sources = sources(uri);
        Uni<Fetched> best =
                Uni.createFrom().item(Failure.of(sources.isEmpty() ? Kind.NOT_CONTACTED : Kind.GATEWAYS_FAILED));
        for (Source source : sources) {
            best = best.chain(sofar -> settled(sofar, uri)
                    ? Uni.createFrom().item(sofar)
                    : ask(source, uri).map(next -> worth(next) >= worth(sofar) ? next : sofar));
        }
        return best;
    }

    Optional<String> firstHost(Ipfs uri) {
        return sources(uri).stream().findFirst().map(source -> Outbound.host(source.url()));
    }

    /** The publisher's own gateway goes first, being the likeliest to hold the content. */
    private List<Source> sources(Ipfs uri) {
        return Stream.concat(
                        uri.gateway().stream().map(url -> new Source(url, false)),
                        origins.stream().map(origin -> new Source(at(origin, uri.gatewayPath()), own)))
                .filter(source -> source.own() || !outbound.refuses(source.url()))
                .distinct()
                .toList();
    }

    private Uni<Fetched> ask(Source source, Ipfs uri) {
        // Asked for JSON, a gateway would describe a block instead of serving the file.
        return send(source, Request.get(source.url()).header("accept", "*/*")).map(outcome -> {
            if (outcome instanceof Answer answer && answer.ok()) {
                return new Document(
                        answer.body(), answer.mediaType(), Optional.empty(), Optional.of(uri.check(answer.body())));
            }
            return failed(outcome);
        });
    }

    private Uni<Outcome> send(Source source, Request request) {
        return source.own() ? outbound.sendToOwn(request) : outbound.send(request);
    }

    /** Bytes that could not be checked are no reason to stop, unless no gateway's could be. */
    private static boolean settled(Fetched fetched, Ipfs uri) {
        return fetched instanceof Document document
                && (!uri.path().isEmpty() || document.cid().orElseThrow().result() == CidCheck.Result.MATCHES);
    }

    /** How much a result tells. Of two that tell as much, the later is from one of our own gateways. */
    private static int worth(Fetched fetched) {
        if (fetched instanceof Document document) {
            return switch (document.cid().orElseThrow().result()) {
                case MATCHES -> 4;
                case UNCHECKED -> 3;
                case DIFFERS -> 2;
            };
        }
        return fetched instanceof Failure failure && failure.kind() != Kind.GATEWAYS_FAILED ? 1 : 0;
    }

    private static Failure failed(Outcome outcome) {
        if (outcome instanceof Failure failure
                && (failure.kind() == Kind.TOO_LARGE || failure.kind() == Kind.HOST_BUSY)) {
            return failure;
        }
        String last = outcome instanceof Answer answer ? "HTTP " + answer.status() : ((Failure) outcome).detail();
        return new Failure(Kind.GATEWAYS_FAILED, "no IPFS gateway gave the content; from the last: " + last);
    }

    private static WebUrl at(WebUrl origin, String target) {
        return new WebUrl(origin.tls(), origin.host(), origin.port(), target);
    }

    private static WebUrl origin(String setting) {
        return WebUrl.parse(setting)
                .filter(url -> url.target().matches("/(ipfs/?)?") && !setting.contains("@"))
                .orElseThrow(() -> new InvalidInput(
                        "counterfoil.outbound.ipfs-gateways: expected origins such as https://ipfs.io, without"
                                + " credentials"));
    }
}
