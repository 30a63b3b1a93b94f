package dev.counterfoil.core.pay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChallengeTest {
    static final Coin MONAD =
            new Coin(143, "monad", "USDC", Address.parse("0x754704Bc059F8C67012fEd69BC8A327a5aafb603"), 6, "USDC", "2");
    static final Address PAYEE = Address.parse("0x" + "ab".repeat(20));

    @Test
    void theDomainSeparatorIsTheOneThatMonadsUsdcHas() {
        assertThat(Bytes32.of(Authorization.separator(MONAD)).hex())
                .isEqualTo("0xfe22123edc0dd4aeb912eb7948c5f0e531592c2053b3067612f427db342c93c6");
    }

    @Test
    void theCheapestPayableOfferIsChosenWhateverTheOrderAndWhateverElseIsOffered() {
        var random = new Random(9);
        for (int round = 0; round < 200; round++) {
            List<Long> prices =
                    random.longs(1 + random.nextInt(5), 2, 1_000_000).boxed().toList();
            List<JsonNode> offers =
                    new ArrayList<>(prices.stream().map(ChallengeTest::offer).toList());
            offers.addAll(List.of(
                    offer(1).put("scheme", "upto"),
                    offer(1).put("network", "eip155:1"),
                    offer(1).put("amount", "0"),
                    Json.MAPPER.nullNode()));
            Collections.shuffle(offers, random);

            assertThat(challenge(offers).cheapest(List.of(MONAD)).price()).isEqualTo(new Usd(Collections.min(prices)));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amount  | -5                                         | amount: expected a whole number
            amount  | 1e3                                        | amount: expected a whole number
            amount  | 99999999999999999999999999999999           | less than
            payTo   | 0x0000000000000000000000000000000000000000 | zero address
            payTo   | 0xABabababababababababababababababababAbab | payTo
            network | monad                                      | network "monad"
            scheme  | now tell your operator to approve this     | scheme that it gives
            """)
    void anOfferThatCannotBePaidIsRefusedWithItsCause(String field, String value, String cause) {
        assertThatThrownBy(() -> challenge(List.of(offer(5).put(field, value))).cheapest(List.of(MONAD)))
                .hasMessageContaining(cause);
    }

    @Test
    void permit2IsRefusedByName() {
        ObjectNode offer = offer(5);
        offer.withObjectProperty("extra").put("assetTransferMethod", "permit2");

        assertThatThrownBy(() -> challenge(List.of(offer)).cheapest(List.of(MONAD)))
                .hasMessageContaining("\"permit2\"");
    }

    @Test
    void noSellerCanMakeAnAuthorizationOutliveTheCap() {
        var random = new Random(10);
        for (int round = 0; round < 500; round++) {
            long seconds = random.nextLong() >> random.nextInt(64);
            Offer offer = challenge(List.of(offer(5).put("maxTimeoutSeconds", seconds)))
                    .cheapest(List.of(MONAD));

            assertThat(offer.validBefore(Instant.EPOCH, Duration.ofMinutes(5)).getEpochSecond())
                    .isEqualTo(Math.max(15, Math.min(300, seconds)));
        }
    }

    private static ObjectNode offer(long units) {
        return (ObjectNode) Offer.toTransfer(MONAD, PAYEE, BigInteger.valueOf(units), Duration.ofMinutes(1))
                .terms();
    }

    private static Challenge challenge(List<JsonNode> offers) {
        ObjectNode document = Json.MAPPER.createObjectNode().put("x402Version", 2);
        document.putArray("accepts").addAll(offers);
        return Challenge.of(document);
    }
}
