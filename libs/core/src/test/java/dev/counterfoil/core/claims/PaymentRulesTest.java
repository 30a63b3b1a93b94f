package dev.counterfoil.core.claims;

import static dev.counterfoil.core.claims.Examples.OTHER;
import static dev.counterfoil.core.claims.Examples.PROOF;
import static dev.counterfoil.core.claims.Examples.RATER;
import static dev.counterfoil.core.claims.Examples.SELLER;
import static dev.counterfoil.core.claims.Examples.USDC;
import static dev.counterfoil.core.claims.Examples.judge;
import static dev.counterfoil.core.claims.Examples.open;
import static dev.counterfoil.core.claims.Examples.sent;
import static dev.counterfoil.core.claims.Examples.usdc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.claims.Execution.Ran;
import dev.counterfoil.core.claims.Moment.Tenure;
import dev.counterfoil.core.value.Address;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PaymentRulesTest {
    @Test
    void onlyAListedAssetThatReachesThePayeeIsAPayment() {
        assertThat(code(sent(usdc(RATER, SELLER, 1)))).isEqualTo(Code.PAID);
        assertThat(code(sent(coin(RATER, SELLER)))).isEqualTo(Code.PAID);
        assertThat(code(sent(usdc(RATER, OTHER, 1)))).isEqualTo(Code.PAID_ANOTHER);
        assertThat(code(sent(usdc(RATER, SELLER, 0)))).isEqualTo(Code.NOTHING_PAID);
        assertThat(code(sent(usdc(SELLER, SELLER, 9)))).isEqualTo(Code.NOTHING_PAID);
        assertThat(code(sent(unlisted(RATER, SELLER)))).isEqualTo(Code.UNLISTED_TOKEN);
        assertThat(code(new Execution(false, RATER, Ran.NOTHING_HIDDEN, List.of())))
                .isEqualTo(Code.REVERTED);
    }

    @Test
    void aContractCallThatCouldHavePassedTheNativeCoinOnIsNotFalse() {
        assertThat(code(new Execution(true, OTHER, Ran.A_CONTRACT, List.of()))).isEqualTo(Code.PAYMENT_NOT_VISIBLE);
        assertThat(code(new Execution(true, RATER, Ran.A_CONTRACT, List.of(coin(RATER, OTHER)))))
                .isEqualTo(Code.PAYMENT_NOT_VISIBLE);
        assertThat(code(new Execution(true, RATER, Ran.A_CONTRACT, List.of()))).isEqualTo(Code.NOTHING_PAID);
        assertThat(code(new Execution(true, OTHER, Ran.A_CONTRACT, List.of(usdc(RATER, OTHER, 1)))))
                .isEqualTo(Code.PAID_ANOTHER);
    }

    @Test
    void aDelegatedAccountsOwnBatchOrAStrangersTransferInTheBundleDoesNotMakeAClaimFalse() {
        assertThat(code(new Execution(true, RATER, Ran.SENDERS_CODE, List.of())))
                .isEqualTo(Code.PAYMENT_NOT_VISIBLE);
        assertThat(code(new Execution(true, OTHER, Ran.A_CONTRACT, List.of(usdc(OTHER, USDC, 1)))))
                .isEqualTo(Code.PAYMENT_NOT_VISIBLE);
        assertThat(code(new Execution(true, RATER, Ran.SENDERS_CODE, List.of(usdc(RATER, OTHER, 1)))))
                .isEqualTo(Code.PAID_ANOTHER);
    }

    @Test
    void theRaterPaidOnlyIfItsOwnTransferReachedThePayee() {
        Verdict borrowed = judge(claim(), sent(usdc(OTHER, SELLER, 5)));
        Verdict routed = judge(claim(), sent(usdc(RATER, OTHER, 5), usdc(OTHER, SELLER, 5)));
        Verdict batched = judge(claim(), sent(usdc(OTHER, SELLER, 5), usdc(RATER, SELLER, 1)));

        assertThat(borrowed.payment().raterPaid()).isFalse();
        assertThat(borrowed.caveats()).containsExactly(Caveat.OTHER_PAYER);
        assertThat(routed.payment().raterPaid()).isNull();
        assertThat(routed.payment().canGround()).isNull();
        assertThat(batched.payment().canGround()).isTrue();
        assertThat(batched.reason()).contains("0.000001 USDC");
    }

    @Test
    void withNoPayeeNamedTheTransferMustInvolveAParty() {
        String byWorker = "{'network':'base','feedback_type':'agent_rating','transactions':{'payment_tx':'TX'},"
                + "'rating':{'target_address':'SELLER'}}";

        assertThat(judge(open(byWorker), sent(usdc(SELLER, RATER, 5))).caveats())
                .containsExactly(Caveat.NO_PAYEE_NAMED);
        assertThat(judge(open(byWorker), sent(usdc(OTHER, USDC, 5))).code()).isEqualTo(Code.PAYMENT_NOT_VISIBLE);
    }

    @Test
    void anAmountOrAssetThatDiffersIsSaid() {
        String tab = "{'type':'tab-settlement-feedback','chainId':8453,"
                + "'settlement':{'txHash':'TX','collection':'SELLER','asset':'%s','amount':'%s'}}";
        Execution paid = sent(usdc(RATER, SELLER, 500_000));

        assertThat(judge(open(tab.formatted("USDC", "0.50")), paid).caveats()).isEmpty();
        assertThat(judge(open(tab.formatted("USDC", "500000")), paid).caveats()).isEmpty();
        assertThat(judge(open(tab.formatted("OTHER", "50")), paid).caveats())
                .containsExactly(Caveat.OTHER_ASSET, Caveat.OTHER_AMOUNT);
    }

    @Test
    void furtherTransfersNeverSpoilAPaymentAndMadeUpOnesNeverMakeOne() {
        var random = new Random(4);
        List<Address> parties = List.of(RATER, SELLER, OTHER);
        for (int i = 0; i < 500; i++) {
            List<Movement> noise = new ArrayList<>();
            for (int n = random.nextInt(6); n > 0; n--) {
                Address from = parties.get(random.nextInt(3));
                Address to = parties.get(random.nextInt(3));
                noise.add(random.nextBoolean() ? unlisted(from, to) : usdc(from, to, to.equals(SELLER) ? 0 : 7));
            }
            assertThat(code(new Execution(true, RATER, List.of(Ran.values()).get(random.nextInt(3)), noise)))
                    .isNotEqualTo(Code.PAID);
            noise.add(random.nextInt(noise.size() + 1), usdc(RATER, SELLER, 1));
            assertThat(judge(claim(), new Execution(true, OTHER, Ran.A_CONTRACT, noise))
                            .payment()
                            .raterPaid())
                    .isTrue();
        }
    }

    @Test
    void anOrderIsGivenOnlyIfItHoldsWhereverTheMomentLies() {
        var random = new Random(5);
        for (int i = 0; i < 2000; i++) {
            long earliest = random.nextInt(20);
            var moment = new Moment(earliest, earliest + random.nextInt(4));
            long from = random.nextInt(20);
            long until = from + 1 + random.nextInt(10);
            List<Long> points = LongStream.rangeClosed(moment.earliest(), moment.latest())
                    .boxed()
                    .toList();

            Boolean within = moment.within(List.of(new Tenure(from, until)));

            assertThat(Boolean.TRUE.equals(within)).isEqualTo(points.stream().allMatch(at -> from < at && at < until));
            assertThat(Boolean.FALSE.equals(within)).isEqualTo(points.stream().allMatch(at -> at < from || until < at));
            assertThat(moment.before(from) == null).isEqualTo(points.contains(from));
        }
    }

    @Test
    void anInterruptedCheckErasesNothingButAnObservationDoes() {
        Verdict proved = judge(claim(), sent(usdc(RATER, SELLER, 1)));
        Verdict refuted = judge(claim(), sent());
        Verdict down = Verdict.unread(Code.NOT_FETCHED, "Down.");
        Verdict gone = Verdict.unread(Code.GONE, "Gone.");
        Verdict nodeDown = claim().ends(Code.NODE_FAILED, "Down.");
        OpenClaim early = claim();
        early.note(Caveat.INDEX_INCOMPLETE);
        Verdict ungauged = early.paid(
                new Payment(1, Instant.EPOCH, usdc(RATER, SELLER, 1), Instant.EPOCH, true, null, null, true, true));

        assertThat(List.of(down, nodeDown, ungauged)).noneMatch(proved::yieldsTo);
        assertThat(List.of(gone, refuted)).allMatch(proved::yieldsTo);
        assertThat(List.of(down, nodeDown)).noneMatch(refuted::yieldsTo).noneMatch(ungauged::yieldsTo);
        assertThat(List.of(nodeDown, ungauged, proved)).allMatch(gone::yieldsTo).allMatch(down::yieldsTo);
        assertThat(gone.yieldsTo(down)).isFalse();
    }

    private static OpenClaim claim() {
        return open("{" + PROOF + "}");
    }

    private static Code code(Execution execution) {
        return judge(claim(), execution).code();
    }

    private static Movement coin(Address from, Address to) {
        return Movement.ofNative(from, to, BigInteger.TEN);
    }

    private static Movement unlisted(Address from, Address to) {
        return new Movement(from, to, OTHER, null, null, BigInteger.TEN, 0L);
    }
}
