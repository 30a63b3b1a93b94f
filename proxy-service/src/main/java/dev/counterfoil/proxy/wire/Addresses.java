package dev.counterfoil.proxy.wire;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.outbound.Failure;
import dev.counterfoil.outbound.OutboundConfig;
import dev.counterfoil.outbound.Upstreams;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.ProxyConfig;
import io.vertx.core.Future;
import io.vertx.core.net.SocketAddress;
import io.vertx.mutiny.core.Vertx;
import jakarta.inject.Singleton;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The address that an upstream is reached at. It is judged after DNS, and nothing resolves the name again. */
@Singleton
public class Addresses {
    private static final String LIST = "COUNTERFOIL_PROXY_PRIVATE_NETWORKS";

    private final Upstreams guard;
    private final Cache<Asked, CompletableFuture<SocketAddress>> known = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofSeconds(30))
            .executor(Runnable::run)
            .build();

    private record Asked(WebUrl origin, boolean listed) {}

    Addresses(Vertx vertx, OutboundConfig outbound, ProxyConfig config) {
        try {
            this.guard = new Upstreams(
                    vertx.getDelegate(),
                    outbound.reach(),
                    config.privateNetworks().orElse(List.of()));
        } catch (InvalidInput invalid) {
            throw invalid.in(LIST);
        }
    }

    /** Refuses a prefix that is plainly out of reach, without looking its name up. */
    public void requireReachable(WebUrl origin, boolean withCredential) {
        boolean listed = withCredential && !origin.tls();
        if (guard.refuses(origin, listed)) {
            throw new InvalidInput(outOfReach(listed)).in("prefix");
        }
    }

    /** Fails with a problem. */
    public CompletableFuture<SocketAddress> of(WebUrl origin, boolean listed) {
        var asked = new Asked(origin, listed);
        CompletableFuture<SocketAddress> address = known.get(asked, this::resolve);
        if (address.isCompletedExceptionally()) {
            known.invalidate(asked);
        }
        return address;
    }

    private CompletableFuture<SocketAddress> resolve(Asked asked) {
        return guard.admit(asked.origin, asked.listed)
                .map(address -> SocketAddress.inetSocketAddress(new InetSocketAddress(address, asked.origin.port())))
                .recover(cause -> {
                    Failure failure = Upstreams.why(cause);
                    boolean refused = failure.kind() == Failure.Kind.BLOCKED_ADDRESS
                            || failure.kind() == Failure.Kind.NOT_CONTACTED;
                    return Future.failedFuture(
                            refused
                                    ? Code.DENIED.because(outOfReach(asked.listed))
                                    : Code.UPSTREAM_FAILED.because(failure.detail()));
                })
                .toCompletionStage()
                .toCompletableFuture();
    }

    private static String outOfReach(boolean listed) {
        return listed
                ? "a credential goes over https, or to an address that the admin lists in " + LIST
                : "the host is not at a public address, and the admin has not listed it in " + LIST;
    }
}
