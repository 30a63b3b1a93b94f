package dev.counterfoil.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.uri.WebUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pure function: nothing here is contacted. */
class PublicAddressesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "10.255.255.255",
                "100.64.0.0",
                "100.127.255.255",
                "127.0.0.1",
                "169.254.0.1",
                "172.16.0.0",
                "172.31.255.255",
                "192.0.0.8",
                "192.168.1.1",
                "198.19.0.1",
                "224.0.0.1",
                "255.255.255.255",
                "[::]",
                "[::1]",
                "[fe80::1]",
                "[fd00::1]",
                "[ff02::1]",
                "[::ffff:10.0.0.1]",
                "[::10.0.0.1]",
                "[64:ff9b::a00:1]",
                "[2002:a00:1::]",
                "[2001::1]",
                "[2001:db8::1]"
            })
    void specialAddressesAreNotPublic(String host) {
        assertThat(isPublic(host)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9.255.255.255",
                "11.0.0.0",
                "100.128.0.0",
                "172.15.255.255",
                "172.32.0.0",
                "223.255.255.255",
                "[2400::1]"
            })
    void theirNeighboursAre(String host) {
        assertThat(isPublic(host)).isTrue();
    }

    private static boolean isPublic(String host) {
        return PublicAddresses.contains(
                WebUrl.parse("http://" + host).orElseThrow().address().orElseThrow());
    }
}
