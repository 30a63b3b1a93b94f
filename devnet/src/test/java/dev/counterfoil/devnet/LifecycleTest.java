package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.usd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifecycleTest {
    /** Starts a chain, prints its URL and never closes it. */
    static final class Owner {
        public static void main(String[] args) throws IOException {
            System.out.println(Devnet.start().url());
            System.in.read();
        }

        private Owner() {}
    }

    @Test
    void aGuestDrivesAChainThatOnlyItsOwnerStops() {
        try (var chain = Devnet.start()) {
            Wallet wallet = chain.wallet();
            try (var guest = Devnet.attach(chain.url())) {
                guest.mint(wallet.address(), usd("3"));
                assertThatThrownBy(guest::stop).hasMessageContaining("only the one who started");
            }
            assertThat(wallet.balance()).isEqualTo(usd("3"));

            chain.stop();

            assertThatThrownBy(wallet::balance).hasMessageContaining("no answer");
        }
    }

    @Test
    void theNodeDiesWhenItsOwnerIsKilled() throws IOException {
        Process owner = owner(System.getProperty("counterfoil.home")).start();
        try {
            var node = new Rpc(URI.create(owner.inputReader(UTF_8).readLine()));
            assertThat(node.call("eth_chainId").asText()).isEqualTo("0x7a69");

            owner.destroyForcibly();

            await().untilAsserted(() ->
                    assertThatThrownBy(() -> node.call("eth_chainId")).hasMessageContaining("no answer"));
        } finally {
            owner.destroyForcibly();
        }
    }

    @Test
    void aCheckoutThatWasNotBuiltSaysWhatIsMissingAndWhatToRun(@TempDir Path empty) throws IOException {
        Process owner = owner(empty.toString()).start();

        assertThat(new String(owner.getErrorStream().readAllBytes(), UTF_8))
                .contains("node_modules/@foundry-rs is missing; run `mvn");
    }

    private static ProcessBuilder owner(String home) {
        return new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dcounterfoil.home=" + home,
                "-cp",
                System.getProperty("java.class.path"),
                Owner.class.getName());
    }
}
