package dev.counterfoil.indexer.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Binding;
import dev.counterfoil.indexer.registry.RegistryEvent.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LineageTest {
    private static final Address SENDER = Abi.word(1).address();
    private static final Address VICTIM = Abi.word(2).address();

    private final List<RegistryEvent> events = new ArrayList<>();

    @Test
    void aTokenPassedOnFromInsideItsMintBindsNobody() {
        log(1, Kind.TRANSFER, Address.ZERO, SENDER);
        log(1, Kind.WALLET_SET, null, null);
        log(1, Kind.TRANSFER, SENDER, VICTIM);
        log(1, Kind.REGISTERED, SENDER, null);
        log(1, Kind.WALLET_SET, null, SENDER);
        log(1, Kind.METADATA_SET, null, null);

        assertThat(lineage().owner()).isEqualTo(VICTIM);
        assertThat(lineage().bindings()).hasSize(2).allMatch(binding -> binding.activeFrom() == null);
    }

    @Test
    void sendingAGiftAwayIsNotActingOnIt() {
        gift();
        log(3, Kind.WALLET_SET, null, null);
        log(3, Kind.TRANSFER, VICTIM, SENDER);

        assertThat(lineage().bindings())
                .filteredOn(binding -> binding.wallet().equals(VICTIM))
                .singleElement()
                .matches(binding -> binding.activeFrom() == null && binding.until() != null);
    }

    @Test
    void writingMetadataLaterIsActingOnIt() {
        gift();
        log(3, Kind.METADATA_SET, null, null);

        assertThat(lineage().bindings())
                .filteredOn(Binding::isInForce)
                .extracting(Binding::wallet)
                .containsExactly(VICTIM);
    }

    @Test
    void thereIsNoRegistrationUntilItsMintIsSeen() {
        log(2, Kind.TRANSFER, SENDER, VICTIM);

        assertThat(Lineage.of(events)).isEmpty();
    }

    private void gift() {
        log(1, Kind.TRANSFER, Address.ZERO, SENDER);
        log(1, Kind.REGISTERED, SENDER, null);
        log(1, Kind.WALLET_SET, null, SENDER);
        log(2, Kind.WALLET_SET, null, null);
        log(2, Kind.TRANSFER, SENDER, VICTIM);
    }

    private void log(int transaction, Kind kind, Address actor, Address address) {
        events.add(new RegistryEvent(1, events.size(), Abi.word(transaction), BigInteger.ONE, kind, actor, address));
    }

    private Lineage lineage() {
        return Lineage.of(events).orElseThrow();
    }
}
