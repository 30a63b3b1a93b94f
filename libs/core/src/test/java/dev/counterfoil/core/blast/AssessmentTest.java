package dev.counterfoil.core.blast;

import static dev.counterfoil.core.facts.PayeeState.CodeKind.CONTRACT;
import static dev.counterfoil.core.facts.PayeeState.CodeKind.DELEGATED;
import static dev.counterfoil.core.facts.PayeeState.CodeKind.PLAIN_KEY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.blast.Lead.Via;
import dev.counterfoil.core.blast.WalletState.Control;
import dev.counterfoil.core.blast.WalletState.Grant;
import dev.counterfoil.core.blast.WalletState.Holding;
import dev.counterfoil.core.facts.PayeeState.CodeKind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AssessmentTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);
    private static final BigInteger ALL = BigInteger.TWO.pow(160).subtract(BigInteger.ONE);
    private static final Asset USDC = new Asset(address(1), "USDC", null, 6, Price.PAR);
    private static final Asset EURC = new Asset(address(2), "EURC", null, 6, Price.NO_FEED);
    private static final Asset JUNK = new Asset(address(3), null, null, 18, Price.NO_FEED);
    private static final List<Holding> HUNDRED = List.of(new Holding(USDC, dollars(100)));

    static Address address(int number) {
        return new Address("0x%040x".formatted(number));
    }

    private static BigInteger dollars(long whole) {
        return BigInteger.valueOf(whole * 1_000_000);
    }

    private static Grant direct(Asset asset, int spender, BigInteger units, CodeKind kind) {
        return new Grant(new Lead(asset.token(), address(spender), Via.ERC20), units, null, kind);
    }

    private static Grant conduit(Asset asset, BigInteger units) {
        return new Grant(Lead.conduit(asset.token()), units, null, CONTRACT);
    }

    private static Grant permit2(Asset asset, int spender, BigInteger units, long secondsLeft) {
        return new Grant(
                new Lead(asset.token(), address(spender), Via.PERMIT2),
                units,
                NOW.getEpochSecond() + secondsLeft,
                PLAIN_KEY);
    }

    private static Radius radius(List<Holding> holdings, List<Grant> grants, Leads leads) {
        return Assessment.of(
                new WalletState(address(99), new Control(PLAIN_KEY, null, null, false, null), holdings, grants),
                new Assessment.Moment(1, 7, Bytes32.of(new byte[32]), NOW, NOW, 0),
                leads,
                new Search(true, 0L, Instant.EPOCH, null, 0L, null));
    }

    private static Radius radius(List<Holding> holdings, Grant... grants) {
        return radius(holdings, List.of(grants), Leads.NONE);
    }

    @Test
    void twoSpendersCanEachTakeEverythingButNotBoth() {
        Radius radius = radius(HUNDRED, direct(USDC, 10, ALL, PLAIN_KEY), direct(USDC, 11, dollars(500), CONTRACT));

        assertThat(radius.allowances()).extracting(Radius.Allowance::exposedUsd).containsOnly(Usd.parse("100"));
        assertThat(radius.exposedUsd()).isEqualTo(Usd.parse("100"));
        assertThat(radius.totalUsd()).isEqualTo(Usd.parse("100"));
    }

    @Test
    void permit2PassesOnNoMoreThanItIsApprovedForAndNothingAfterTheExpiry() {
        Radius radius = radius(
                HUNDRED,
                conduit(USDC, dollars(30)),
                permit2(USDC, 10, ALL, 0),
                permit2(USDC, 11, dollars(20), 60),
                permit2(USDC, 12, ALL, -1));

        assertThat(radius.allowances())
                .extracting(allowance -> allowance.exposedUsd().toString())
                .containsExactly("0.00", "30.00", "20.00");
        assertThat(radius.exposedUsd()).isEqualTo(Usd.parse("30"));
        assertThat(radius.unlimitedToKeys()).isZero();
    }

    @Test
    void anUnlimitedAllowanceCountsIfAKeyHoldsItAndTheTokenIsListed() {
        var holdings = List.of(new Holding(USDC, BigInteger.ZERO), new Holding(JUNK, ALL));

        assertThat(radius(holdings, direct(USDC, 10, dollars(1_000_000_000), DELEGATED))
                        .unlimitedToKeys())
                .isOne();
        assertThat(radius(holdings, conduit(USDC, ALL), permit2(USDC, 10, ALL, 5))
                        .unlimitedToKeys())
                .isOne();
        assertThat(radius(holdings, direct(USDC, 10, dollars(999_999_999), PLAIN_KEY))
                        .unlimitedToKeys())
                .isZero();
        assertThat(radius(holdings, direct(USDC, 10, ALL, CONTRACT)).unlimitedToKeys())
                .isZero();
        assertThat(radius(holdings, direct(JUNK, 10, ALL, PLAIN_KEY)).unlimitedToKeys())
                .isZero();
    }

    @Test
    void whatWasNotReadIsNeverTakenAsNone() {
        Grant unread = direct(USDC, 10, null, PLAIN_KEY);
        var withJunk = List.of(HUNDRED.get(0), new Holding(JUNK, null));

        assertThat(radius(HUNDRED, unread).unlimitedToKeys()).isNull();
        assertThat(radius(HUNDRED, List.of(), new Leads(List.of(), true, false)).unlimitedToKeys())
                .isNull();
        assertThat(radius(HUNDRED, unread, direct(USDC, 11, ALL, PLAIN_KEY)).unlimitedToKeys())
                .isOne();
        assertThat(radius(withJunk, direct(JUNK, 10, null, PLAIN_KEY)).unlimitedToKeys())
                .isZero();
        assertThat(radius(List.of(new Holding(USDC, null))).totalUsd()).isNull();
    }

    @Test
    void anUnpricedBalanceIsListedAndSaidToBeInNoTotal() {
        Radius radius = radius(List.of(HUNDRED.get(0), new Holding(EURC, dollars(5))));

        assertThat(radius.balances().get(1).units()).isEqualTo("5000000");
        assertThat(radius.balances().get(1).usd()).isNull();
        assertThat(radius.totalUsd()).isEqualTo(Usd.parse("100"));
        assertThat(radius.notSeen()).singleElement().asString().contains("EURC", "no total");
    }

    @Test
    void exposureIsWhatTheSpendersWouldGetByTakingAllTheyCanInAnyOrder() {
        var random = new Random(7702);
        for (int trial = 0; trial < 2000; trial++) {
            var holdings = new ArrayList<Holding>();
            var grants = new ArrayList<Grant>();
            for (Asset asset : List.of(USDC, EURC, JUNK)) {
                holdings.add(new Holding(asset, BigInteger.valueOf(random.nextInt(1000))));
                grants.add(conduit(asset, amount(random)));
                for (int spender = 10, end = 10 + random.nextInt(4); spender < end; spender++) {
                    grants.add(direct(asset, spender, amount(random), CONTRACT));
                    grants.add(permit2(asset, spender, amount(random), random.nextInt(3) - 1));
                }
            }
            Radius radius = radius(holdings, grants, Leads.NONE);

            Collections.shuffle(grants, random);
            for (int i = 0; i < holdings.size(); i++) {
                Holding holding = holdings.get(i);
                assertThat(new BigInteger(radius.balances().get(i).exposedUnits()))
                        .isEqualTo(taken(holding, grants))
                        .isLessThanOrEqualTo(holding.units());
            }
            assertThat(radius.exposedUsd()).isLessThanOrEqualTo(radius.totalUsd());

            grants.addAll(List.copyOf(grants.subList(0, random.nextInt(grants.size()))));
            assertThat(radius(holdings, grants, Leads.NONE)).isEqualTo(radius);
        }
    }

    private static BigInteger amount(Random random) {
        return switch (random.nextInt(6)) {
            case 0, 1 -> BigInteger.ZERO;
            case 2 -> ALL;
            default -> BigInteger.valueOf(random.nextInt(400));
        };
    }

    /** Plays the transfers one after another, as the token and Permit2 would. */
    private static BigInteger taken(Holding holding, List<Grant> grants) {
        var left = new HashMap<Lead, BigInteger>();
        grants.forEach(grant -> left.put(grant.lead(), grant.units()));
        Lead conduit = Lead.conduit(holding.asset().token());
        BigInteger balance = holding.units();
        for (Grant grant : grants) {
            if (grant.lead().token().equals(conduit.token()) && !grant.lead().equals(conduit)) {
                BigInteger take = balance.min(grant.units());
                if (grant.lead().via() == Via.PERMIT2) {
                    take = grant.expiry() < NOW.getEpochSecond() ? BigInteger.ZERO : take.min(left.get(conduit));
                    left.merge(conduit, take, BigInteger::subtract);
                }
                balance = balance.subtract(take);
            }
        }
        return holding.units().subtract(balance);
    }
}
