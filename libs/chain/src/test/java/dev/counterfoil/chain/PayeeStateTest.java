package dev.counterfoil.chain;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.counterfoil.core.facts.CodeTraits.ProxySlot;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.facts.PayeeState.ClaimSelector;
import dev.counterfoil.core.facts.PayeeState.Code;
import dev.counterfoil.core.facts.PayeeState.CodeKind;
import dev.counterfoil.core.facts.PayeeState.Freeze;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import dev.counterfoil.devnet.Cast;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayeeStateTest extends OnLocalChain {
    private static final Cast.Payees CAST = DEMO.cast().payees();
    private static final ClaimSelector CLAIMS = new ClaimSelector(true, List.of("0x2e7ba6ef"));

    @Test
    void aPlainKeyIsMeasuredInOneCallAtTheHead() {
        PayeeState state = state(CAST.fresh());

        assertThat(value(state.code())).isEqualTo(new Code(CodeKind.PLAIN_KEY, null, null, false, null));
        assertThat(value(state.freeze())).isEqualTo(new Freeze(false, List.of()));
        assertThat(measured(state.code()).block()).isEqualTo(DEVNET.blocks().head());
        assertThat(measured(state.code()).definition()).isEqualTo("counterfoil.payee.facts.v1");
        Instant at = measured(state.code()).measuredAt();
        assertThat(at).isEqualTo(Instant.ofEpochMilli(at.toEpochMilli()));
        assertThat(front.calls() - front.calls("eth_chainId")).isEqualTo(1);
    }

    @ParameterizedTest(name = "without state overrides: {0}")
    @ValueSource(booleans = {false, true})
    void eachPayeeOfTheDemoShowsItsOwnTraitAndNoOther(boolean withoutOverrides) {
        front.refuseStateOverrides(withoutOverrides);
        Map<Address, PayeeState> states = refresh(List.of(
                CAST.known(),
                CAST.fresh(),
                CAST.frozen(),
                CAST.sweeper(),
                CAST.forwarder(),
                CAST.swapper(),
                CAST.claim(),
                CAST.lookAlike()));

        assertThat(states).hasSize(8).allSatisfy((payee, state) -> {
            assertThat(value(state.freeze()).frozen()).isEqualTo(payee.equals(CAST.frozen()));
            assertThat(value(state.code()).sweeper()).isEqualTo(payee.equals(CAST.sweeper()));
            assertThat(value(state.claimSelector()).exposed()).isEqualTo(payee.equals(CAST.claim()));
        });
        assertThat(value(states.get(CAST.frozen()).freeze()).tokens()).containsExactly("USDC");
        assertThat(value(states.get(CAST.sweeper()).code()).sweeperFamily()).isEqualTo("crime_enjoyor_v1");
        assertThat(value(states.get(CAST.claim()).code()).kind()).isEqualTo(CodeKind.CONTRACT);
    }

    @ParameterizedTest(name = "without state overrides: {0}")
    @ValueSource(booleans = {false, true})
    void aSweeperOnNoListIsFoundAndAWalletOrATillIsNotOne(boolean withoutOverrides) {
        front.refuseStateOverrides(withoutOverrides);
        Address delegate = DEVNET.contracts().unlistedSweeper(stranger());
        Address rejects = planted("5f5ffd");

        var swept = measured(state(delegatedTo(delegate)).code());

        assertThat(swept.value()).isEqualTo(new Code(CodeKind.DELEGATED, delegate, codeHash(delegate), true, null));
        assertThat(swept.method()).endsWith(withoutOverrides ? "forwarder shape" : "simulated payment");
        for (Address honest : List.of(
                delegatedTo(Devnet.METAMASK_DELEGATE),
                delegatedTo(stranger()),
                DEVNET.contracts().till(),
                DEVNET.contracts().proxy(DEVNET.contracts().till()),
                Devnet.USDC,
                Devnet.MULTICALL3,
                rejects)) {
            Code code = value(state(honest).code());
            assertThat(code.kind()).isNotEqualTo(CodeKind.PLAIN_KEY);
            assertThat(code.sweeper()).isFalse();
        }
    }

    @Test
    void aRefundIsNotASweep() {
        assertThat(value(state(planted("5f5f5f5f34335af1")).code()).sweeper()).isFalse();
    }

    @Test
    void aNodeThatSilentlyIgnoresOverridesIsNotTakenToHaveSimulated() throws Exception {
        var deaf = open(Profiles.LOCAL, nodeThat((request, node) -> {
            if (request.path("params") instanceof ArrayNode params
                    && params.path(2).isObject()) {
                params.remove(2);
            }
            return node.apply(request);
        }));
        Address swept = delegatedTo(DEVNET.contracts().unlistedSweeper(stranger()));

        var code = measured(await(deaf.payees().state(swept)).code());

        assertThat(code.method()).endsWith("forwarder shape");
        assertThat(code.value().sweeper()).isTrue();
    }

    @Test
    void aClaimIsFoundBehindEachKindOfProxy() {
        Address claims = DEVNET.contracts().distributor(stranger(), usd("1"));
        Address beacon = planted("73" + claims.hex().substring(2) + "5f5260205ff3");
        // Names no slot, as with a proxy that keeps its beacon in an immutable.
        Address beaconProxy = planted("5f5f5f5f5f545af4");
        DEVNET.rpc().call("anvil_setStorageAt", beaconProxy, ProxySlot.BEACON.slot(), Bytes32.of(beacon));
        Address clone = DEVNET.contracts().cloneOf(claims);

        assertThat(refresh(List.of(claims, clone, beaconProxy, CAST.claim(), delegatedTo(clone))))
                .hasSize(5)
                .allSatisfy((payee, state) ->
                        assertThat(value(state.claimSelector())).isEqualTo(CLAIMS));
    }

    @Test
    void aBrokenBeaconLeavesOnlyTheClaimUnmeasured() {
        Address proxy = planted("5f5f5f5f5f545af4");
        DEVNET.rpc().call("anvil_setStorageAt", proxy, ProxySlot.BEACON.slot(), Bytes32.of(planted("5f5ffd")));

        PayeeState state = state(proxy);

        assertThat(state.claimSelector()).isInstanceOf(NotMeasured.class);
        assertThat(value(state.code()).kind()).isEqualTo(CodeKind.CONTRACT);
    }

    @ParameterizedTest(name = "a token with code {0}")
    @ValueSource(strings = {"", "00", "5f5ffd", "60205ffd", "60025f5260205ff3", "5b5f56"})
    void aFreezeViewThatGivesNoBooleanIsNotMeasuredUnlessAnotherTokenSaysFrozen(String code) {
        var broken = new Token("BAD", planted(code), 6, true, null, FreezeStyle.TETHER);
        var tokens = List.of(broken, Profiles.LOCAL.tokens().get(0));
        Payees payees = open(
                        new ChainProfile(31337, "local", true, tokens, null, 3, Duration.ofSeconds(1), true),
                        front.url())
                .payees();

        assertThat(await(payees.state(CAST.fresh())).freeze())
                .isEqualTo(new NotMeasured<>("no answer from the freeze view of BAD"));
        assertThat(value(await(payees.state(CAST.frozen())).freeze())).isEqualTo(new Freeze(true, List.of("USDC")));
    }

    @Test
    void payeesThatBurnGasFloodOrMeddleDoNotSpoilTheOthersInTheirCall() {
        // Keeps payments, until a call with input sets the flag that makes it sweep.
        Address meddledWith = planted("36600c575f54601257" + "000000" + "5b60015f5500" + "5b41ff");
        var payees = new ArrayList<Address>();
        payees.add(planted("5f5f60015f5f73" + meddledWith.hex().substring(2) + "5af1"));
        payees.add(planted("620600005ff3"));
        for (int i = 0; i < 20; i++) {
            payees.add(planted("fe%02x".formatted(i) + "5b".repeat(24_570)));
        }
        Address swept = delegatedTo(DEVNET.contracts().unlistedSweeper(stranger()));
        payees.addAll(List.of(meddledWith, swept));

        List<PayeeState> states =
                together(payees.stream().map(chain.payees()::state).toList());

        for (int i = 0; i < payees.size(); i++) {
            assertThat(value(states.get(i).code()).sweeper())
                    .isEqualTo(payees.get(i).equals(swept));
        }
        DEVNET.wallet().calls(meddledWith, "arm()");
        assertThat(value(state(meddledWith).code()).sweeper()).isTrue();
    }

    @Test
    void aNodeWithLittleGasIsAskedInSmallerGroups() throws Exception {
        var frugal = open(Profiles.LOCAL, nodeThat((request, node) -> {
            if (request.path("method").asText().equals("eth_call")) {
                request.withObject("/params/0").put("gas", "0x1e8480");
            }
            return node.apply(request);
        }));
        var payees = new ArrayList<>(strangers(300));
        Stream.generate(() -> planted("fe")).limit(8).forEach(payees::add);
        Address swept = delegatedTo(DEVNET.contracts().unlistedSweeper(stranger()));
        payees.add(swept);

        assertThat(await(frugal.payees().state(payees))).hasSize(309).allSatisfy((payee, state) -> {
            assertThat(value(state.code()).sweeper()).isEqualTo(payee.equals(swept));
            assertThat(value(state.freeze()).frozen()).isFalse();
        });
    }

    @Test
    void tenThousandPayeesAreRefreshedInAFewDozenCallsAndChangesShow() {
        Wallet stolen = DEVNET.wallet();
        Address frozen = stranger();
        var payees = new ArrayList<>(strangers(9998));
        payees.addAll(List.of(stolen.address(), frozen));
        refresh(payees);
        stolen.isSweptTo(stranger());
        DEVNET.freeze(frozen);
        front.resetCounts();

        Map<Address, PayeeState> states = refresh(payees);

        assertThat(front.calls()).isLessThanOrEqualTo(24);
        assertThat(states).hasSize(10_000).allSatisfy((payee, state) -> {
            assertThat(value(state.code()).sweeper()).isEqualTo(payee.equals(stolen.address()));
            assertThat(value(state.freeze()).frozen()).isEqualTo(payee.equals(frozen));
        });
    }

    @Test
    void withTheNodeDownNothingIsMeasuredAndItAllComesBackWithTheNode() {
        var down = PayeeState.notMeasured("the node is unavailable: the connection failed");
        assertThat(value(state(CAST.frozen()).freeze()).frozen()).isTrue();
        front.goDown();

        assertThat(state(CAST.frozen())).isEqualTo(down);
        assertThat(refresh(List.of(CAST.known()))).containsExactly(Map.entry(CAST.known(), down));
        assertThat(await(chain.payees().flows(CAST.known())).funding()).isInstanceOf(NotMeasured.class);

        front.comeBack();
        assertThat(value(state(CAST.frozen()).freeze()).frozen()).isTrue();
    }

    private PayeeState state(Address payee) {
        return await(chain.payees().state(payee));
    }

    private Map<Address, PayeeState> refresh(List<Address> payees) {
        return await(chain.payees().state(payees));
    }

    private static Address delegatedTo(Address delegate) {
        Wallet wallet = DEVNET.wallet();
        wallet.delegatesTo(delegate);
        return wallet.address();
    }

    private static Bytes32 codeHash(Address contract) {
        String code = DEVNET.rpc().call("eth_getCode", contract, "latest").asText();
        return Bytes32.of(Hashes.keccak256(HexFormat.of().parseHex(code.substring(2))));
    }
}
