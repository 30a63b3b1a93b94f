package dev.counterfoil.core.facts;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.facts.CodeTraits.ProxySlot;
import dev.counterfoil.core.facts.PayeeState.Code;
import dev.counterfoil.core.facts.StateRules.Payment;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CodeTraitsTest {
    private static final String CLAIM = "2e7ba6ef";
    private static final Address SOMEONE = new Address("0x" + "be".repeat(20));
    private static final Bytes32 HASH = Bytes32.of(SOMEONE);

    /** {@code call(gas, SOMEONE, <value>, 0, 0, 0, 0)}, around the code that pushes the value. */
    private static String send(String value) {
        return "5f5f5f5f" + value + "73" + "be".repeat(20) + "5af1";
    }

    @Test
    void aSelectorCountsWhereItIsComparedInAnyCompilersWay() {
        for (String comparison : new String[] {"14", "8114", "03", "8118"}) {
            assertThat(traits("63" + CLAIM + comparison).claimSelectors()).containsExactly("0x" + CLAIM);
        }
    }

    @Test
    void callingAnotherContractsClaimIsNotExposingOne() {
        assertThat(traits("63" + CLAIM + "60e01b").claimSelectors()).isEmpty();
    }

    @Test
    void aSelectorInsideAPushOrInTheMetadataIsData() {
        var random = new Random(3);
        for (int round = 0; round < 200; round++) {
            byte[] word = new byte[32];
            random.nextBytes(word);
            int at = 2 * random.nextInt(27);
            var data = new StringBuilder(HexFormat.of().formatHex(word)).replace(at, at + 12, "63" + CLAIM + "14");

            assertThat(traits("7f" + data).claimSelectors()).isEmpty();
        }
        assertThat(traits("00fea1616146" + "63" + CLAIM + "14" + "000a").claimSelectors())
                .isEmpty();
    }

    @Test
    void arbitraryBytesAroundADispatcherNeverHideItOrThrow() {
        var random = new Random(4);
        for (int round = 0; round < 2000; round++) {
            byte[] noise = new byte[random.nextInt(400)];
            random.nextBytes(noise);
            String junk = HexFormat.of().formatHex(noise);

            assertThat(traits(junk).claimSelectors()).isEmpty();
            assertThat(traits(dispatcher(CLAIM) + junk).claimSelectors()).containsExactly("0x" + CLAIM);
        }
    }

    @Test
    void aCloneNamesItsOriginalEvenAtAVanityAddress() {
        String end = "5af43d82803e903d91602b57fd5bf3";

        assertThat(traits("363d3d373d3d3d363d73" + "be".repeat(20) + end).cloneOf())
                .isEqualTo(SOMEONE);
        assertThat(traits("363d3d373d3d3d363d6f" + "be".repeat(16) + end).cloneOf())
                .isEqualTo(new Address("0x00000000" + "be".repeat(16)));
    }

    @Test
    void onlyCodeThatDelegatesHasSlotsWorthReading() {
        String beacon = "7f" + ProxySlot.BEACON.slot().hex().substring(2);

        assertThat(traits(beacon + "54").slots()).isEmpty();
        assertThat(traits(beacon + "54f4").slots()).containsExactly(ProxySlot.BEACON);
        assertThat(traits("54f4").slots()).containsExactly(ProxySlot.IMPLEMENTATION, ProxySlot.BEACON);
    }

    @Test
    void theSlotsDeriveFromTheirNames() {
        assertThat(number(ProxySlot.IMPLEMENTATION).add(BigInteger.ONE))
                .isEqualTo(hash("eip1967.proxy.implementation"));
        assertThat(number(ProxySlot.BEACON).add(BigInteger.ONE)).isEqualTo(hash("eip1967.proxy.beacon"));
        assertThat(number(ProxySlot.ZEPPELINOS)).isEqualTo(hash("org.zeppelinos.proxy.implementation"));
    }

    @Test
    void tinyCodeThatSendsThePaymentOrItsBalanceOnHasAForwardersShape() {
        assertThat(traits(send("34")).forwarderShape()).isTrue();
        assertThat(traits(send("47")).forwarderShape()).isTrue();
        assertThat(traits("33ff").forwarderShape()).isTrue();
        assertThat(traits(send("5f")).forwarderShape()).isFalse();
        assertThat(traits(send("34") + "00".repeat(3072)).forwarderShape()).isFalse();
    }

    @Test
    void aSendThatNoPlainPaymentCanReachIsNotAForwarders() {
        String onlyWithInput = "36600557005b";
        String onlyWithoutValue = "3415600657005b";
        String ifStorageSaysSo = "5f54600657005b";

        assertThat(traits(onlyWithInput + send("47")).forwarderShape()).isFalse();
        assertThat(traits(onlyWithoutValue + send("47")).forwarderShape()).isFalse();
        assertThat(traits(ifStorageSaysSo + send("47")).forwarderShape()).isTrue();
    }

    @Test
    void anEndlessLoopEndsTheWalk() {
        assertThat(traits("5b5f5f56").forwarderShape()).isFalse();
    }

    @Test
    void aDelegateIsOfAFamilyByItsAddressOrItsSelectors() {
        Address reported = Address.parse("0x89046d34e70a65acab2152c26a0c8e493b5ba629");
        CodeTraits second = traits(dispatcher("d56769d7", "0cc51f88", "61b018c2", "c189f72b", "12345678"));

        assertThat(StateRules.code(reported, HASH, traits(""), Payment.NOT_SWEPT))
                .extracting(Code::sweeper, Code::sweeperFamily)
                .containsExactly(true, "crime_enjoyor_v3");
        assertThat(StateRules.code(SOMEONE, HASH, second, Payment.NOT_SWEPT))
                .extracting(Code::sweeper, Code::sweeperFamily)
                .containsExactly(true, "crime_enjoyor_v2");
        assertThat(StateRules.code(null, HASH, second, Payment.NOT_SWEPT).sweeper())
                .isFalse();
    }

    @Test
    void theFirstFamilysHonestNamesDoNotAccuseLargerCode() {
        assertThat(traits(dispatcher("b269681d", "c4d66de8")).family()).isEqualTo(SweeperFamily.CRIME_ENJOYOR_V1);
        assertThat(traits(dispatcher("b269681d", "c4d66de8", "8da5cb5b")).family())
                .isNull();
    }

    @Test
    void theShapeCountsOnlyWhereThereWasNoSimulation() {
        CodeTraits shaped = traits(send("34"));

        assertThat(StateRules.code(SOMEONE, HASH, shaped, Payment.NOT_SIMULATED).sweeper())
                .isTrue();
        assertThat(StateRules.code(SOMEONE, HASH, shaped, Payment.NOT_SWEPT).sweeper())
                .isFalse();
    }

    private static String dispatcher(String... selectors) {
        return Stream.of(selectors)
                .map(selector -> "8063" + selector + "1461004057")
                .collect(Collectors.joining());
    }

    private static CodeTraits traits(String hex) {
        return CodeTraits.of(HexFormat.of().parseHex(hex));
    }

    private static BigInteger number(ProxySlot slot) {
        return new BigInteger(1, slot.slot().bytes());
    }

    private static BigInteger hash(String name) {
        return new BigInteger(1, Hashes.keccak256(name.getBytes(US_ASCII)));
    }
}
