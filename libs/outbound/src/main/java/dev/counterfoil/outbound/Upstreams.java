package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.outbound.OutboundConfig.Reach;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Predicate;

/** The same guard for a URL that an operator chose: public addresses, and the private ones that the admin lists. */
public final class Upstreams {
    private final Guard listedOnly;
    private final Guard listedOrPublic;

    /** {@code networks} are addresses or CIDR ranges. Where only loopback is in reach, it is all that is listed. */
    public Upstreams(Vertx vertx, Reach reach, List<String> networks) {
        List<IpSubnetFilterRule> rules =
                networks.stream().map(Upstreams::network).toList();
        Predicate<InetAddress> listed =
                address -> rules.stream().anyMatch(rule -> rule.matches(new InetSocketAddress(address, 0)));
        Guard usual = Guard.of(reach == Reach.LOOPBACK ? reach : Reach.PUBLIC, vertx);
        this.listedOnly = reach == Reach.LOOPBACK ? usual : new Guard(listed, usual.names(), usual.refusal());
        this.listedOrPublic =
                reach == Reach.LOOPBACK ? usual : new Guard(listed.or(usual.allowed()), usual.names(), usual.refusal());
    }

    /** Whether the URL alone shows that {@link #admit} would refuse it. */
    public boolean refuses(WebUrl url, boolean listed) {
        return (listed ? listedOnly : listedOrPublic).refuses(url);
    }

    /**
     * The one address to connect to. {@link #why} explains a failure.
     *
     * @param listed whether a public address is refused too
     */
    public Future<InetAddress> admit(WebUrl url, boolean listed) {
        return (listed ? listedOnly : listedOrPublic).admit(url);
    }

    public static Failure why(Throwable cause) {
        return cause instanceof Stopped stopped ? stopped.failure : Failure.of(Exchange.kind(cause));
    }

    private static IpSubnetFilterRule network(String text) {
        String[] parts = text.strip().split("/", 2);
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0]);
        int longest = address == null ? 0 : 8 * address.getAddress().length;
        int bits = parts.length == 1 ? longest : parts[1].matches("\\d{1,3}") ? Integer.parseInt(parts[1]) : -1;
        if (address == null || bits < 0 || bits > longest) {
            throw new InvalidInput("expected addresses or ranges, such as 127.0.0.1,10.0.0.0/8");
        }
        return new IpSubnetFilterRule(address, bits, IpFilterRuleType.ACCEPT);
    }
}
