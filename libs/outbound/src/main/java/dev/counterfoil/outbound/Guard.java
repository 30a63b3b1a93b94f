package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.outbound.Failure.Kind;
import dev.counterfoil.outbound.OutboundConfig.Reach;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.dns.DnsClientOptions;
import java.net.InetAddress;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Decides which address, if any, a URL may be fetched from.
 *
 * @param names absent if no name may be looked up
 * @param refusal what an address that is not allowed is called
 */
record Guard(Predicate<InetAddress> allowed, Optional<Names> names, Kind refusal) {
    static Guard of(Reach reach, Vertx vertx) {
        return switch (reach) {
            case PUBLIC ->
                new Guard(
                        PublicAddresses::contains,
                        Optional.of(new Names(vertx.createDnsClient(new DnsClientOptions()))),
                        Kind.BLOCKED_ADDRESS);
            case LOOPBACK -> new Guard(InetAddress::isLoopbackAddress, Optional.empty(), Kind.NOT_CONTACTED);
            case NONE -> new Guard(address -> false, Optional.empty(), Kind.NOT_CONTACTED);
        };
    }

    /** Whether the URL alone shows that it cannot be fetched, so that it need not wait for a turn. */
    boolean refuses(WebUrl url) {
        return evident(url).map(address -> !allowed.test(address)).orElse(names.isEmpty());
    }

    /** The one address to connect to. A name with any address that is not allowed is refused whole. */
    Future<InetAddress> admit(WebUrl url) {
        if (refuses(url)) {
            return Future.failedFuture(new Stopped(refusal));
        }
        return evident(url).map(Future::succeededFuture).orElseGet(() -> names.orElseThrow()
                .addresses(url.host())
                .compose(found -> found.stream().allMatch(allowed)
                        ? Future.succeededFuture(found.get(0))
                        : Future.failedFuture(new Stopped(refusal))));
    }

    /** The address of a URL that needs no look-up. */
    static Optional<InetAddress> evident(WebUrl url) {
        return url.host().equals("localhost") ? Optional.of(NetUtil.LOCALHOST4) : url.address();
    }
}
