package dev.counterfoil.outbound;

import dev.counterfoil.outbound.Failure.Kind;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.dns.DnsClient;
import io.vertx.core.dns.DnsException;
import io.vertx.core.dns.DnsResponseCode;
import java.net.InetAddress;
import java.util.List;

/**
 * Looks up strangers' names in DNS itself. The system's resolver would add the hosts file and the search domains,
 * which hold our own names, and would not tell a name that does not exist from a server that did not answer.
 */
final class Names {
    private final DnsClient dns;

    Names(DnsClient dns) {
        this.dns = dns;
    }

    /** At least one address: IPv4 if the name has any, since many machines have no IPv6 route. */
    Future<List<InetAddress>> addresses(String name) {
        return dns.resolveA(name)
                .compose(found -> found.isEmpty() ? dns.resolveAAAA(name) : Future.succeededFuture(found))
                .recover(cause -> Future.failedFuture(new Stopped(
                        cause instanceof DnsException refusal && refusal.code() == DnsResponseCode.NXDOMAIN
                                ? Kind.NO_SUCH_HOST
                                : Kind.RESOLVER_FAILED)))
                .compose(found -> found.isEmpty()
                        ? Future.failedFuture(new Stopped(Kind.NO_SUCH_HOST))
                        : Future.succeededFuture(found.stream()
                                .map(NetUtil::createInetAddressFromIpAddressString)
                                .toList()));
    }
}
