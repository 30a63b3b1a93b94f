package dev.counterfoil.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenTest {
    private static final Address SOMEONE = new Address("0x" + "be".repeat(20));
    private static final Bytes32 WORD = Bytes32.of(SOMEONE);

    @Test
    void monadsUsdcSignsAsUsdcAndNotAsUsdCoin() {
        var published = new Bytes32("0xfe22123edc0dd4aeb912eb7948c5f0e531592c2053b3067612f427db342c93c6");
        Token usdc = Profiles.MONAD.tokens().get(0);

        assertThat(separator(usdc.domain(), usdc.address())).isEqualTo(published);
        assertThat(separator(new Token.Domain("USD Coin", "2"), usdc.address())).isNotEqualTo(published);
    }

    @ParameterizedTest
    @CsvSource({
        "CIRCLE, fe575a87, 0xffa4e618",
        "TETHER, e47d6060, 0x42e16015",
        "USDT0, fbac3951, 0x406bbf2d",
        "PAXOS, e5839836, 0x1aa66049"
    })
    void eachIssuerHasItsOwnViewAndEvent(FreezeStyle style, String selector, String topic) {
        assertThat(HexFormat.of().formatHex(style.selector())).isEqualTo(selector);
        assertThat(style.freezeTopics().get(0).hex()).startsWith(topic);
    }

    @Test
    void theSwapTopicsAreThoseOfTheVenues() {
        assertThat(TokenEvent.SWAPS)
                .extracting(topic -> topic.hex().substring(2, 10))
                .containsExactlyInAnyOrder(
                        "d78ad95f", "c42079f9", "40e9cecb", "b3e27736", "19b47279", "2170c741", "8b3e96f2", "a07a543a");
    }

    @Test
    void tethersFreezeCarriesItsAddressAsData() {
        assertThat(TokenEvent.of(
                        log(WORD.hex(), FreezeStyle.TETHER.freezeTopics().get(0))))
                .contains(new TokenEvent.Freeze(SOMEONE, true));
    }

    @Test
    void logsOfAnotherShapeAreNoEvent() {
        assertThat(TokenEvent.of(log("0x", TokenEvent.TRANSFER, WORD, WORD, WORD)))
                .isEmpty();
        assertThat(TokenEvent.of(log("0x01", TokenEvent.TRANSFER, WORD, WORD))).isEmpty();
        assertThat(TokenEvent.of(log("0x"))).isEmpty();
    }

    private static Bytes32 separator(Token.Domain domain, Address token) {
        var fields = ByteBuffer.allocate(5 * 32);
        List.of(
                        Abi.hash("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"),
                        Abi.hash(domain.name()),
                        Abi.hash(domain.version()),
                        Abi.word(Profiles.MONAD.id()),
                        Bytes32.of(token))
                .forEach(word -> fields.put(word.bytes()));
        return Bytes32.of(Hashes.keccak256(fields.array()));
    }

    private static Log log(String data, Bytes32... topics) {
        return new Log(SOMEONE, List.of(topics), data, 1, WORD, WORD, 0, null);
    }
}
