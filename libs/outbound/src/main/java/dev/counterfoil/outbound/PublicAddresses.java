package dev.counterfoil.outbound;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;

/** Which addresses belong to the open internet, after IANA's registries of special-purpose addresses. */
final class PublicAddresses {
    private static final List<Prefix> SPECIAL_V4 = List.of(
            v4(0, 0, 0, 8), // this network
            v4(10, 0, 0, 8), // private
            v4(100, 64, 0, 10), // carrier-grade NAT
            v4(127, 0, 0, 8), // loopback
            v4(169, 254, 0, 16), // link-local, where clouds keep their metadata services
            v4(172, 16, 0, 12), // private
            v4(192, 0, 0, 24), // protocol assignments
            v4(192, 0, 2, 24), // documentation
            v4(192, 88, 99, 24), // 6to4 relays
            v4(192, 168, 0, 16), // private
            v4(198, 18, 0, 15), // benchmarking
            v4(198, 51, 100, 24), // documentation
            v4(203, 0, 113, 24), // documentation
            v4(224, 0, 0, 3), // multicast, reserved and broadcast
            new Prefix(0xa83f8110, 32)); // 168.63.129.16: looks public, but is Azure's own host agent

    /** All else is loopback, local, multicast, or an IPv4 address in disguise (mapped, compatible, NAT64). */
    private static final Prefix GLOBAL_V6 = new Prefix(0x20000000, 3);

    private static final List<Prefix> SPECIAL_V6 = List.of(
            new Prefix(0x20010000, 23), // protocol assignments, Teredo among them
            new Prefix(0x20010db8, 32), // documentation
            new Prefix(0x20020000, 16), // 6to4
            new Prefix(0x3ffe0000, 16), // the former 6bone
            new Prefix(0x3fff0000, 20)); // documentation

    private PublicAddresses() {}

    static boolean contains(InetAddress address) {
        int first = ByteBuffer.wrap(address.getAddress()).getInt();
        return address instanceof Inet4Address
                ? SPECIAL_V4.stream().noneMatch(range -> range.holds(first))
                : GLOBAL_V6.holds(first) && SPECIAL_V6.stream().noneMatch(range -> range.holds(first));
    }

    private static Prefix v4(int a, int b, int c, int bits) {
        return new Prefix(a << 24 | b << 16 | c << 8, bits);
    }

    /** A range, told by an address's first 32 bits. */
    private record Prefix(int first, int bits) {
        boolean holds(int address) {
            return (address ^ first) >>> (32 - bits) == 0;
        }
    }
}
