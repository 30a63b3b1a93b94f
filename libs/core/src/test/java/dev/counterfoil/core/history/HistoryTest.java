package dev.counterfoil.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
    private static final Address WALLET = address("aaa1", '1', "bbb1");
    private static final Address GENUINE = address("1234", '5', "abcd");
    private static final Address IMITATION = address("123f", '6', "abcd");

    private final History history = new History(Set.of(WALLET));

    private static Address address(String head, char middle, String tail) {
        return new Address("0x" + head + String.valueOf(middle).repeat(40 - head.length() - tail.length()) + tail);
    }

    private static Counterparty paid(Address payee, long block, String usd) {
        return new Counterparty(payee, Counterparty.position(block, 0), 1, Usd.parse(usd), Usd.parse(usd));
    }

    private Address lookAlikeOf(Address payee) {
        return history.familiarity(payee, null).lookAlikeOf();
    }

    @ParameterizedTest
    @CsvSource({
        "123, abcd, true",
        "12, abcd, false",
        "123, bcd, false",
        "1234, bcd, true",
        "1234567, '', true",
        "'', 1abcdef, true",
        "123456, '', false",
        "00000000, '', false",
        "00000000, bcd, false",
        "000000001, bcd, true",
        "000, 0000, true"
    })
    void addressesLookAlikeByTheDigitsTheyShareAtTheirEnds(String head, String tail, boolean alike) {
        assertThat(LookAlikes.alike(address(head, '8', tail), address(head, '9', tail)))
                .isEqualTo(alike);
    }

    @Test
    void onlyTheAddressKnownLaterIsTheLookAlikeHoweverOftenItIsPaid() {
        history.add(List.of(paid(GENUINE, 10, "1")));
        assertThat(lookAlikeOf(IMITATION)).isEqualTo(GENUINE);

        history.add(List.of(paid(IMITATION, 20, "500"), paid(IMITATION, 21, "500")));
        assertThat(lookAlikeOf(IMITATION)).isEqualTo(GENUINE);
        assertThat(lookAlikeOf(GENUINE)).isNull();
    }

    @Test
    void theAgentsOwnWalletCanBeImitatedButIsNeverAnImitation() {
        Address twin = address("aaa1", '2', "bbb1");
        history.add(List.of(paid(twin, 0, "1")));
        assertThat(lookAlikeOf(twin)).isEqualTo(WALLET);
        assertThat(history.familiarity(WALLET, null)).isEqualTo(new Familiarity(false, null, null, Usd.ZERO));
    }

    @Test
    void aFunderIsKnownButRefused() {
        history.add(List.of(new Counterparty(GENUINE, 1, 0, Usd.ZERO, Usd.ZERO)));
        assertThat(history.familiarity(GENUINE, null).neverPaid()).isTrue();
        assertThat(lookAlikeOf(IMITATION)).isEqualTo(GENUINE);
    }

    @Test
    void aSizeIsNewOnlyAboveTheLargestPayment() {
        history.add(List.of(paid(GENUINE, 1, "2"), paid(GENUINE, 2, "1")));
        assertThat(history.familiarity(GENUINE, Usd.parse("2")))
                .isEqualTo(new Familiarity(false, false, null, Usd.parse("3")));
        assertThat(history.familiarity(GENUINE, Usd.parse("2.000001")).newSize())
                .isTrue();
    }

    @Test
    void theIndexFindsWhatComparingEveryPairFindsInAnyOrderOfArrival() {
        var random = new Random(7);
        List<Counterparty> known = new ArrayList<>();
        for (int block = 0; block < 300; block++) {
            known.add(paid(crowded(random), block, "1"));
        }
        Collections.shuffle(known, random);
        history.add(known);
        int found = 0;
        for (int i = 0; i < 2000; i++) {
            Counterparty asked = i < known.size() ? known.get(i) : paid(crowded(random), 1000, "1");
            Address expected = known.stream()
                    .filter(other -> other.knownSince() < asked.knownSince()
                            && LookAlikes.alike(other.address(), asked.address()))
                    .min(Comparator.comparingLong(Counterparty::knownSince))
                    .map(Counterparty::address)
                    .orElse(null);
            assertThat(lookAlikeOf(asked.address())).isEqualTo(expected);
            found += expected == null ? 0 : 1;
        }
        assertThat(found).isBetween(200, 1800);
    }

    /** From three digits only, so that many pairs share their ends. */
    private static Address crowded(Random random) {
        var hex = new StringBuilder("0x");
        random.ints(40, 0, 3).forEach(hex::append);
        return new Address(hex.toString());
    }
}
