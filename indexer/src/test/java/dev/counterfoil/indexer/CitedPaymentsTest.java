package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Profiles;
import dev.counterfoil.chain.rpc.Endpoint;
import dev.counterfoil.core.claims.Caveat;
import dev.counterfoil.core.claims.Code;
import dev.counterfoil.core.claims.Payment;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.devnet.Abi;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Document;
import dev.counterfoil.devnet.Feedback;
import dev.counterfoil.devnet.Mined;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.rpc.RpcFront;
import io.quarkus.test.junit.QuarkusTest;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class CitedPaymentsTest extends ClaimStory {
    private static final String[] TESTS = {
        "outcome", "payment/rater_paid", "payment/payee_was_agent", "payment/before_rating", "grounded"
    };

    @Test
    void aPaymentByTheRaterGroundsTheRatingHoweverItWasSent() {
        Feedback direct = cites(rater.pays(seller, usd("0.05")).hash());
        Feedback facilitated =
                cites(rater.paysByAuthorization(seller.address(), usd("1")).hash());
        Feedback inCoin =
                cites(rater.sendsNative(seller.address(), BigInteger.TEN).hash());

        for (Feedback feedback : List.of(direct, facilitated, inCoin)) {
            assertThat(say(verdict(feedback), TESTS)).isEqualTo("true true true true true");
        }
        assertThat(say(
                        verdict(direct),
                        "rung",
                        "commitment",
                        "hash_scheme",
                        "shape",
                        "payment/transfer/units",
                        "cited_by_others"))
                .isEqualTo("true inline keccak256 erc8004_proof 50000 false");
        assertThat(say(verdict(direct), "reason")).contains("0.05 USDC from " + rater);
    }

    @Test
    void whatIsNotAPaymentToThePayeeIsNotTrue() {
        Feedback elsewhere = cites(rater.pays(chain.wallet(), usd("1")).hash());
        Feedback zero = cites(
                chain.poisoner().zeroValue(rater.address(), seller.address()).hash());
        Feedback fake = cites(chain.poisoner()
                .fakeToken(rater.address(), seller.address(), usd("9"))
                .hash());
        Feedback batch = cites(rater.calls(rater.address(), "execute()").hash());
        Feedback reverted = cites(revertedPayment());
        Feedback invented = cites(Abi.keccak("never sent"));
        Feedback abroad = rates(Document.inline(proof(Abi.keccak("on Base"), seller, 8453)));

        assertThat(List.of(elsewhere, zero, fake, batch, reverted, invented, abroad))
                .map(feedback -> say(verdict(feedback), "rung", "outcome", "code"))
                .containsExactly(
                        "parsed false paid_another",
                        "parsed false nothing_paid",
                        "parsed unknown unlisted_token",
                        "parsed unknown payment_not_visible",
                        "parsed false reverted",
                        "parsed false no_such_transaction",
                        "parsed unknown chain_not_followed");
    }

    @Test
    void aWalletGroundsOnlyWhatItWasPaidWhileItWasTheAgents() {
        Mined beforeTheMint = rater.pays(seller, usd("1"));
        agent = chain.registerUri(seller, "");
        Wallet till = chain.wallet();
        agent.setWallet(till);
        Mined whileBound = rater.pays(till, usd("1"));
        agent.unsetWallet();
        Mined afterwards = rater.pays(till, usd("1"));

        Feedback early = cites(beforeTheMint.hash());
        Feedback bound = rates(Document.inline(proof(whileBound.hash(), till)));
        Feedback late = rates(Document.inline(proof(afterwards.hash(), till)));

        assertThat(say(verdict(early), TESTS)).isEqualTo("true true false true false");
        assertThat(say(verdict(bound), TESTS)).isEqualTo("true true true true true");
        assertThat(say(verdict(late), TESTS)).isEqualTo("true true false true false");
    }

    @Test
    void anAgentsOwnWalletPayingItsOwnerGroundsNothing() {
        agent.setWallet(rater);

        JsonNode verdict = verdict(cites(rater.pays(seller, usd("1")).hash()));

        assertThat(say(verdict, "outcome", "payment/payer_was_agent", "grounded"))
                .isEqualTo("true true false");
    }

    @Test
    void aPaymentCitedAgainShowsOnEveryClaimAndGroundsOnlyTheRatersFirst() {
        Bytes32 payment = rater.pays(seller, usd("1")).hash();
        Feedback copied = agent.ratedBy(chain.wallet(), 1, "quality", Document.inline(proof(payment, seller)));
        assertThat(say(verdict(copied), "cited_by_others", "payment/rater_paid", "grounded"))
                .isEqualTo("false false false");

        Feedback first = cites(payment);
        Feedback second = cites(payment);

        assertThat(say(verdict(second), "cited_by_others", "first_use", "grounded"))
                .isEqualTo("true false false");
        assertThat(say(verdict(first), "cited_by_others", "first_use", "grounded"))
                .isEqualTo("true true true");
        assertThat(say(verdict(copied), "cited_by_others")).isEqualTo("true");
    }

    @Test
    void aMissingReceiptIsFalseOnlyFromANodeThatRemembersTheBeginningAndHasReachedTheRating() {
        Mined payment = rater.pays(seller, usd("1"));
        Feedback feedback = rates(Document.NONE);
        indexed();
        var real = proof(payment.hash(), seller);
        var invented = proof(Abi.keccak("never sent"), seller);
        try (var node = RpcFront.before(chain.url());
                Chain local = open(node)) {
            assertThat(parts.judge(feedback, invented, local, local).code()).isEqualTo(Code.NO_SUCH_TRANSACTION);

            node.forgetTransactionsBelow(feedback.given().block());
            assertThat(parts.judge(feedback, real, local, local).code()).isEqualTo(Code.RECEIPT_UNAVAILABLE);

            node.forgetTransactionsBelow(0).lag(2);
            assertThat(parts.judge(feedback, real, local, local).reason()).contains("has not reached");

            node.lag(0).goDown();
            assertThat(parts.judge(feedback, real, local, local).code()).isEqualTo(Code.NODE_FAILED);
        }
    }

    @Test
    void aNodeWithoutItsOldBlocksDoesNotVouchForItselfWithTheOldestThatItHas() {
        Feedback feedback = rates(Document.NONE);
        indexed();
        long registryBegins = Long.parseLong(
                postgres.sql("select min(block) from chain.registry_event").get(0));

        try (var node = RpcFront.before(chain.url())
                        .forgetBlocksBelow(registryBegins)
                        .forgetTransactionsBelow(registryBegins);
                Chain local = open(node)) {
            assertThat(parts.judge(feedback, proof(Abi.keccak("older than its snapshot"), seller), local, local)
                            .code())
                    .isEqualTo(Code.RECEIPT_UNAVAILABLE);
        }
    }

    @Test
    void aPaymentAfterTheRatingOrBeyondTheIndexIsNotGrounded() {
        Feedback feedback = rates(Document.NONE);
        indexed();
        indexer.close();
        var document = proof(rater.pays(seller, usd("1")).hash(), seller);
        try (Chain local = open(front)) {
            Verdict verdict = parts.judge(feedback, document, local, local);

            assertThat(verdict.payment().beforeRating()).isFalse();
            assertThat(verdict.payment().payeeWasAgent()).isNull();
            assertThat(verdict.caveats()).containsExactly(Caveat.INDEX_INCOMPLETE);
        }
    }

    /** The one node stands in for both chains. Its clock cannot be moved on, since the tests share it. */
    @Test
    void betweenChainsOrderIsByTimeAndOnlyAKeyIsTheSameParty() {
        Wallet contract = chain.actAs(chain.contracts().till());
        chain.mint(contract, usd("1"));
        awaitNextSecond();
        Mined byKey = rater.pays(seller, usd("1"));
        Mined byContract = contract.pays(seller, usd("1"));
        awaitNextSecond();
        Feedback ofKey = rates(Document.NONE);
        Feedback ofContract = agent.ratedBy(contract, 90, "quality", Document.NONE);
        indexed();
        try (Chain local = open(front)) {
            var testNetwork = new Chain(profile(5, true), local.rpc(), local.payees());
            var mainNetwork = new Chain(profile(CHAIN, false), local.rpc(), local.payees());

            Payment key = parts.judge(ofKey, proof(byKey.hash(), seller, 5), local, testNetwork)
                    .payment();
            Payment code = parts.judge(ofContract, proof(byContract.hash(), seller, 5), local, testNetwork)
                    .payment();
            Payment play = parts.judge(ofKey, proof(byKey.hash(), seller, 5), mainNetwork, testNetwork)
                    .payment();

            assertThat(key.canGround()).isTrue();
            assertThat(code.raterPaid()).isNull();
            assertThat(play.canGround()).isFalse();
        }
    }

    private void awaitNextSecond() {
        var newest = chain.blocks().timeOf(chain.blocks().head());
        eventually(
                () -> assertThat(chain.blocks().timeOf(chain.blocks().mine(1))).isAfter(newest));
    }

    private Chain open(RpcFront node) {
        return Chain.open(
                vertx.getDelegate(),
                Profiles.LOCAL,
                List.of(Endpoint.parse(node.url().toString())));
    }

    private static ChainProfile profile(long id, boolean testnet) {
        return new ChainProfile(id, "other", testnet, Profiles.LOCAL.tokens(), null, 3, Duration.ofSeconds(1), true);
    }

    /** With its gas given, the node mines it without trying it first. */
    private Bytes32 revertedPayment() {
        String tooMuch = Abi.call("transfer(address,uint256)", seller, Devnet.UNLIMITED);
        var transaction = Map.of("from", Devnet.FACILITATOR, "to", Devnet.USDC, "data", tooMuch, "gas", "0x30000");
        Bytes32 hash = Bytes32.parse(
                chain.rpc().call("eth_sendTransaction", transaction).asText());
        eventually(() -> assertThat(
                        chain.rpc().call("eth_getTransactionReceipt", hash).isObject())
                .isTrue());
        return hash;
    }
}
