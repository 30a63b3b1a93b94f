package dev.counterfoil.core.uri;

import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.regex.Pattern;

/** Addresses written as hosts, in every spelling that the WHATWG URL standard reads. No name is ever looked up. */
final class IpLiterals {
    private static final Pattern NUMBER = Pattern.compile("0x[0-9a-f]*|0[0-7]*|[1-9][0-9]*");
    private static final Pattern LAST_IS_NUMBER = Pattern.compile("(.*\\.)?(0x[0-9a-f]*|[0-9]+)");

    private IpLiterals() {}

    /** Such a host is an IPv4 address or nothing: it is never a name. */
    static boolean endsInNumber(String host) {
        return LAST_IS_NUMBER.matcher(host).matches();
    }

    static Optional<InetAddress> read(String host) {
        try {
            if (host.startsWith("[")) {
                // With brackets and a colon, the JDK parses or throws, and asks no resolver.
                return host.contains(":") ? Optional.of(InetAddress.getByName(host)) : Optional.empty();
            }
            return ipv4(host.split("\\.", -1));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    static String spell(InetAddress address) {
        return address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
    }

    /** One to four numbers, each decimal, octal or hex; the last fills the bytes that remain. */
    private static Optional<InetAddress> ipv4(String[] parts) throws UnknownHostException {
        long value = 0;
        for (int i = 0; i < parts.length; i++) {
            if (i > 3 || !NUMBER.matcher(parts[i]).matches()) {
                return Optional.empty();
            }
            int bits = i == parts.length - 1 ? 32 - 8 * i : 8;
            BigInteger number = parts[i].startsWith("0x")
                    ? new BigInteger("0" + parts[i].substring(2), 16)
                    : new BigInteger(parts[i], parts[i].startsWith("0") ? 8 : 10);
            if (number.bitLength() > bits) {
                return Optional.empty();
            }
            value = value << bits | number.longValue();
        }
        return Optional.of(InetAddress.getByAddress(
                ByteBuffer.allocate(4).putInt((int) value).array()));
    }
}
