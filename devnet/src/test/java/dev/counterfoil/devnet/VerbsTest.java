package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.PERMIT2;
import static dev.counterfoil.devnet.Devnet.USDC;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.history.LookAlikes;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class VerbsTest {
    private static final String TRANSFER = "Transfer(address,address,uint256)";

    @AutoClose
    private static final Devnet chain = Devnet.start();

    private final Wallet buyer = chain.wallet();
    private final Address seller = chain.wallet().address();

    @Test
    void aPaymentMovesExactlyItsAmountInTheNewestBlock() {
        chain.mint(buyer, usd("100"));

        Mined payment = buyer.pays(seller, usd("0.000001"));

        assertThat(buyer.balance()).isEqualTo(usd("99.999999"));
        assertThat(chain.balanceOf(seller)).isEqualTo(usd("0.000001"));
        assertThat(payment.block()).isEqualTo(chain.blocks().head());
    }

    @Test
    void aRevertIsThrownWithItsReason() {
        assertThatThrownBy(() -> buyer.pays(seller, usd("1")))
                .isInstanceOf(DevnetFailure.class)
                .hasMessageContaining("transfer amount exceeds balance");
    }

    @Test
    void anAuthorizedPaymentUsesItsNonceOnceAndNeedsNoGasFromThePayer() {
        chain.mint(buyer, usd("1"));
        Bytes32 nonce = Abi.keccak("order 1");

        Mined payment = buyer.paysByAuthorization(seller, usd("0.05"), nonce);

        assertThat(payment.topic("AuthorizationUsed(address,bytes32)", 2)).isEqualTo(nonce);
        assertThat(payment.receipt().get("from").asText()).isEqualTo(Devnet.FACILITATOR.hex());
        assertThat(chain.balanceOf(seller)).isEqualTo(usd("0.05"));
        assertThat(wei(buyer.address())).isZero();
        assertThatThrownBy(() -> buyer.paysByAuthorization(seller, usd("0.05"), nonce))
                .hasMessageContaining("authorization is used");
    }

    @Test
    void aFrozenAddressCannotBePaidUntilItIsUnfrozen() {
        chain.mint(buyer, usd("1"));

        chain.freeze(seller);
        assertThatThrownBy(() -> buyer.pays(seller, usd("1"))).hasMessageContaining("blacklisted");

        chain.unfreeze(seller);
        buyer.pays(seller, usd("1"));
        assertThat(chain.balanceOf(seller)).isEqualTo(usd("1"));
    }

    @Test
    void aSpenderCanUseAnAllowanceInsidePermit2() {
        Wallet spender = chain.wallet();
        chain.mint(buyer, usd("10"));
        buyer.approvesUnlimited(PERMIT2);
        buyer.approvesThroughPermit2(spender.address(), usd("3"), Instant.now().plusSeconds(3600));

        spender.calls(PERMIT2, "transferFrom(address,address,uint160,address)", buyer, seller, usd("2"), USDC);

        String left = chain.rpc().view(PERMIT2, "allowance(address,address,address)", buyer, USDC, spender);
        assertThat(Abi.number(Abi.word(left, 0))).isEqualTo(1_000_000);
        assertThat(chain.balanceOf(seller)).isEqualTo(usd("2"));
    }

    @Test
    void multicall3Answers() {
        buyer.sendsNative(seller, BigInteger.TEN);

        String answer = chain.rpc().view(Devnet.MULTICALL3, "getEthBalance(address)", seller);

        assertThat(Abi.number(Abi.word(answer, 0))).isEqualTo(10);
    }

    @Test
    void aDelegationIsATypeFourTransactionAndCanBeUndone() {
        Mined delegation = buyer.delegatesTo(Devnet.METAMASK_DELEGATE);
        assertThat(delegation.receipt().get("type").asText()).isEqualTo("0x4");
        assertThat(code(buyer.address()))
                .isEqualTo("0xef0100" + Devnet.METAMASK_DELEGATE.hex().substring(2));

        buyer.undelegates();
        assertThat(code(buyer.address())).isEqualTo("0x");
    }

    @Test
    void sweepersPassNativeValueOnWhileAWalletProductAndATillKeepIt() {
        Address thief = chain.wallet().address();
        Wallet swept = chain.wallet();
        Wallet quietlySwept = chain.wallet();
        Wallet upgraded = chain.wallet();
        swept.isSweptTo(thief);
        quietlySwept.delegatesTo(chain.contracts().unlistedSweeper(thief));
        upgraded.delegatesTo(Devnet.METAMASK_DELEGATE);
        var payees = List.of(
                swept.address(),
                quietlySwept.address(),
                upgraded.address(),
                chain.contracts().till());

        payees.forEach(payee -> buyer.sendsNative(payee, BigInteger.TEN));

        assertThat(payees).map(VerbsTest::wei).containsExactly(0L, 0L, 10L, 10L);
        assertThat(wei(thief)).isEqualTo(20);
    }

    @Test
    void onlyTheListedSweeperHasTheKnownSelectors() {
        assertThat(code(chain.contracts().sweeper())).contains("63b269681d", "63c4d66de8");
        assertThat(code(chain.contracts().unlistedSweeper(seller))).doesNotContain("b269681d", "c4d66de8");
    }

    @Test
    void aDistributorPaysAClaimThroughAProxyOrACloneThatHidesItsSelector() {
        Address distributor = chain.contracts().distributor(buyer.address(), usd("5"));

        for (Address front :
                List.of(chain.contracts().proxy(distributor), chain.contracts().cloneOf(distributor))) {
            chain.mint(front, usd("5"));
            chain.contracts().claim(front, buyer, usd("5"));
            assertThat(code(front)).doesNotContain("2e7ba6ef");
        }

        assertThat(code(distributor)).contains("2e7ba6ef");
        assertThat(buyer.balance()).isEqualTo(usd("10"));
    }

    @Test
    void poisoningLogsTheLookAlikeWithoutTakingTheVictimsMoney() {
        Address lookAlike = Poisoner.lookAlikeOf(seller);

        Mined zero = chain.poisoner().zeroValue(buyer.address(), lookAlike);
        Mined fake = chain.poisoner().fakeToken(buyer.address(), lookAlike, usd("5"));
        Mined dust = chain.poisoner().dust(buyer.address(), lookAlike, usd("0.0001"));

        assertThat(LookAlikes.alike(seller, lookAlike)).isTrue();
        for (Mined planted : List.of(zero, fake)) {
            assertThat(planted.topic(TRANSFER, 1).address()).isEqualTo(buyer.address());
            assertThat(planted.topic(TRANSFER, 2).address()).isEqualTo(lookAlike);
        }
        assertThat(zero.receipt().at("/logs/0/address").asText()).isEqualTo(USDC.hex());
        assertThat(fake.receipt().at("/logs/0/address").asText()).isNotEqualTo(USDC.hex());
        assertThat(dust.topic(TRANSFER, 1).address()).isEqualTo(lookAlike);
        assertThat(buyer.balance()).isEqualTo(usd("0.0001"));
    }

    @Test
    void anImpersonatedAddressCannotSign() {
        assertThatThrownBy(() -> chain.actAs(seller).paysByAuthorization(buyer.address(), usd("1")))
                .hasMessageContaining("has no key");
    }

    @Test
    void aSwapSendsUsdcStraightToThePairInTheTransactionThatLogsSwap() {
        chain.mint(buyer, usd("100"));
        var pool = chain.contracts().pool();

        Mined swap = pool.swap(buyer, usd("100"));

        assertThat(swap.topic(TRANSFER, 2).address()).isEqualTo(pool.address());
        assertThat(swap.topic("Swap(address,uint256,uint256,uint256,uint256,address)", 2)
                        .address())
                .isEqualTo(buyer.address());
        assertThat(buyer.balance()).isEqualTo(Usd.ZERO);
    }

    @Test
    void aVaultDepositMintsShares() {
        chain.mint(buyer, usd("7"));
        var vault = chain.contracts().vault();

        Mined deposit = vault.deposit(buyer, usd("7"));

        assertThat(deposit.topic("Deposit(address,address,uint256,uint256)", 2).address())
                .isEqualTo(buyer.address());
        assertThat(Abi.number(Abi.word(chain.rpc().view(vault.address(), "balanceOf(address)", buyer), 0)))
                .isEqualTo(7_000_000);
    }

    @Test
    void aPassThroughEntersAndLeavesAWalletInOneTransaction() {
        Wallet middle = chain.wallet();
        chain.mint(buyer, usd("100"));

        Mined passed = chain.contracts().router().passThrough(buyer, middle, seller, usd("100"), usd("99"));

        assertThat(passed.receipt().get("logs")).hasSize(2);
        assertThat(middle.balance()).isEqualTo(usd("1"));
        assertThat(chain.balanceOf(seller)).isEqualTo(usd("99"));
    }

    @Test
    void oneWalletCanPayFromManyThreads() {
        chain.mint(buyer, usd("20"));

        IntStream.range(0, 20).parallel().forEach(i -> buyer.pays(seller, usd("1")));

        assertThat(chain.balanceOf(seller)).isEqualTo(usd("20"));
    }

    private static String code(Address address) {
        return chain.rpc().call("eth_getCode", address, "latest").asText();
    }

    private static long wei(Address address) {
        return Rpc.quantity(chain.rpc().call("eth_getBalance", address, "latest"))
                .longValueExact();
    }
}
