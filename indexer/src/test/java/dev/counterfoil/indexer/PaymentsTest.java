package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.core.history.History;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Abi;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Poisoner;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Exclusion;
import dev.counterfoil.index.Profile;
import dev.counterfoil.index.Transfer;
import io.quarkus.test.junit.QuarkusTest;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class PaymentsTest extends IndexerTest {
    @ParameterizedTest(name = "followed at the head: {0}")
    @ValueSource(booleans = {true, false})
    void everyPaymentIsCountedOrMarkedWithItsExclusion(boolean followed) {
        Wallet wallet = funded();
        Wallet savings = chain.wallet();
        Address seller = chain.wallet().address();
        Address onward = chain.wallet().address();
        Address kept = chain.wallet().address();
        var router = chain.contracts().router();
        var vault = chain.contracts().vault();
        Bytes32 nonce = Abi.keccak(wallet.toString());
        Agent agent = followed ? enrol(wallet, savings) : null;

        wallet.paysByAuthorization(seller, usd("0.001"), nonce);
        wallet.pays(savings, usd("5"));
        router.passThrough(funded(), wallet, onward, usd("100"), usd("98"));
        router.passThrough(funded(), wallet, kept, usd("100"), usd("97.999999"));
        vault.deposit(wallet, usd("50"));
        wallet.pays(vault.address(), usd("0"));
        indexed();
        agent = followed ? agent : enrol(wallet, savings);

        assertThat(sent(agent))
                .extracting(Transfer::counterparty, Transfer::usd, Transfer::exclusion, Transfer::nonce)
                .containsExactly(
                        tuple(seller, usd("0.001"), null, nonce),
                        tuple(savings.address(), usd("5"), Exclusion.OWN_ADDRESS, null),
                        tuple(onward, usd("98"), Exclusion.PASS_THROUGH, null),
                        tuple(kept, usd("97.999999"), null, null),
                        tuple(vault.address(), usd("50"), Exclusion.OWN_POSITION, null),
                        tuple(vault.address(), Usd.ZERO, Exclusion.ZERO_VALUE, null));
        assertThat(paid(agent, seller)).isTrue();
        assertThat(paid(agent, onward)).isFalse();
        assertThat(paid(agent, vault.address())).isFalse();
    }

    @Test
    void aPayeeThatEmitsMoreThanTheNodeServesIsCountedAndStopsNothing() {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        var vault = chain.contracts().vault();
        Address noisy = chain.wallet().address();
        // Five times: log a Transfer of nothing from the zero address to the caller.
        String mint = "3360007f" + TokenEvent.TRANSFER.hex().substring(2) + "60206000a3";
        chain.rpc().call("anvil_setCode", noisy.hex(), "0x" + mint.repeat(5));
        contents();
        indexer.close();
        vault.deposit(wallet, usd("2"));
        chain.actAs(wallet.address());
        chain.rpc().call("evm_setAutomine", false);
        try {
            send(wallet, Devnet.USDC, Abi.call("transfer(address,uint256)", noisy, BigInteger.valueOf(1_000_000)));
            send(wallet, noisy, "0x");
            chain.blocks().mine(1);
        } finally {
            chain.rpc().call("evm_setAutomine", true);
        }
        front.logsPerAnswer(4);

        start(plan -> plan);

        assertThat(sent(agent))
                .extracting(Transfer::usd, Transfer::exclusion)
                .containsExactly(tuple(usd("2"), Exclusion.OWN_POSITION), tuple(usd("1"), null));
    }

    private void send(Wallet from, Address to, String data) {
        chain.rpc()
                .call(
                        "eth_sendTransaction",
                        Map.of("from", from.address().hex(), "to", to.hex(), "data", data, "gas", "0x30000"));
    }

    @Test
    void aSwapIsAPaymentAndNoPosition() {
        Wallet trader = funded();
        Agent agent = enrol(trader);
        chain.contracts().pool().swap(trader, usd("10"));

        assertThat(sent(agent)).singleElement().matches(Transfer::counted);
    }

    @Test
    void aPaymentBeforeRegistrationCountsOnlyForAnEnrolment() {
        Wallet owner = funded();
        Address early = chain.wallet().address();
        owner.pays(early, usd("1"));
        var registration = chain.register(owner, "late");
        owner.pays(chain.wallet(), usd("2"));
        Agent registered = registered(registration);

        assertThat(sent(registered))
                .extracting(Transfer::exclusion)
                .containsExactly(Exclusion.BEFORE_REGISTRATION, null);
        assertThat(paid(registered, early)).isFalse();
        assertThat(paid(enrol(owner), early)).isTrue();
    }

    @Test
    void noPoisoningTrickMakesALookAlikePaidOrKnown() {
        Wallet victim = funded();
        Agent agent = enrol(victim);
        Address genuine = chain.wallet().address();
        Address lookAlike = Poisoner.lookAlikeOf(genuine);
        chain.poisoner().zeroValue(victim.address(), lookAlike);
        chain.poisoner().fakeToken(victim.address(), lookAlike, usd("5"));
        chain.poisoner().dust(victim.address(), lookAlike, usd("9.999999"));
        victim.pays(genuine, usd("5"));

        History history = profile(agent).history();
        assertThat(history.familiarity(lookAlike, null).neverPaid()).isTrue();
        assertThat(history.familiarity(lookAlike, null).lookAlikeOf()).isEqualTo(genuine);
        assertThat(history.familiarity(genuine, null).lookAlikeOf()).isNull();
    }

    @Test
    void aHistoryKeptBlockByBlockEqualsAFreshLoadAndAReplay() {
        var random = new Random(7);
        Wallet[] own = {funded(), funded()};
        List<Wallet> others = List.of(funded(), funded(), funded());
        List<Address> payees = Stream.concat(Stream.of(own), others.stream())
                .flatMap(wallet -> Stream.of(wallet.address(), Poisoner.lookAlikeOf(wallet.address())))
                .toList();
        Agent agent = enrol(own);
        contents();
        History kept = profile(agent).history();
        for (int i = 0; i < 40; i++) {
            Usd amount = new Usd(random.nextInt(4) * 5_000_000L);
            if (random.nextInt(3) == 0) {
                others.get(random.nextInt(3)).pays(own[random.nextInt(2)], amount);
            } else {
                own[random.nextInt(2)].pays(payees.get(random.nextInt(payees.size())), amount);
            }
        }

        assertThat(profile(agent).history()).as("never reloaded").isSameAs(kept);
        History fresh = profile(enrol(postgres.operator("twin"), "twin", own)).history();
        History replayed = new History(Set.copyOf(agent.wallets()));
        pagesOfSeven(agent)
                .forEach(transfer ->
                        replayed.add(transfer.asCounterparty().stream().toList()));
        assertThat(kept.size()).isGreaterThan(6).isEqualTo(fresh.size()).isEqualTo(replayed.size());
        for (Address payee : payees) {
            assertThat(kept.familiarity(payee, usd("15")))
                    .isEqualTo(fresh.familiarity(payee, usd("15")))
                    .isEqualTo(replayed.familiarity(payee, usd("15")));
        }
    }

    @Test
    void aNewWalletLeavesTheLastProfileServedButNotComplete() {
        Wallet first = funded();
        Wallet second = funded();
        Address seller = chain.wallet().address();
        second.pays(seller, usd("1"));
        Agent.Enrolled before = enrol(first);
        assertThat(paid(before, seller)).isFalse();
        indexer.close();

        postgres.sql(
                "insert into gate.wallet (operator_id, agent_id, address) values (?, ?, ?)",
                operator.id(),
                before.id(),
                second.address().bytes());
        Agent after = changed(before.id());
        var atOnce = new AtomicReference<Profile>();
        histories.of(after, CHAIN).subscribe().with(atOnce::set);

        assertThat(atOnce.get().coverage().complete()).isFalse();
        start(plan -> plan);
        assertThat(paid(after, seller)).isTrue();
    }

    @Test
    void aHistoryPastItsBoundKeepsThePaidAndIsNotCalledComplete() {
        Wallet wallet = funded();
        Address seller = chain.wallet().address();
        long block = wallet.pays(seller, usd("1")).block();
        Agent agent = enrol(wallet);
        contents();
        postgres.sql("""
                insert into chain.transfer
                    (chain_id, block, log_index, time, usd, outgoing, wallet, counterparty, token, units, tx_hash)
                select ?, ?, n, now(), 10000000, false, ?, substr(sha256(int4send(n)), 1, 20), ?, 1, sha256('')
                from generate_series(100, 50200) n""", CHAIN, block, wallet.address().bytes(), Devnet.USDC.bytes());

        Profile profile = now(histories.of(agent, CHAIN));
        postgres.sql("delete from chain.transfer where tx_hash = sha256('')");

        assertThat(profile.history().size()).isEqualTo(50_001);
        assertThat(profile.history().familiarity(seller, null).neverPaid()).isFalse();
        assertThat(profile.coverage().complete()).isFalse();
    }

    private List<Transfer> pagesOfSeven(Agent agent) {
        List<Transfer> all = new ArrayList<>();
        for (List<Transfer> page = now(payments.transfers(agent, CHAIN, null, 7));
                !page.isEmpty();
                page = now(
                        payments.transfers(agent, CHAIN, all.get(all.size() - 1).position(), 7))) {
            all.addAll(page);
        }
        return all;
    }
}
