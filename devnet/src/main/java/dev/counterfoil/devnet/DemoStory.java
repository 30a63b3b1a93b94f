package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.usd;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** 120 days in the lives of three agents. Addresses, amounts and order are the same every time. */
public final class DemoStory {
    private static final Duration LENGTH = ofDays(120);
    private static final BigInteger GAS_MONEY = BigInteger.TEN.pow(17);

    /** Which seller an agent goes to, in turn. The first is its usual one. */
    private static final List<Integer> ROUND = List.of(0, 1, 0, 2, 0, 3, 0, 1, 0, 4);

    private final Devnet chain;
    private final Timeline timeline = new Timeline();
    private final DemoRegistry registry;
    private final Random random = new Random(8004);
    private final Wallet treasury;
    private final Wallet customer;
    private final Wallet thief;
    private final List<Seller> sellers;

    /** A running chain on which the story has been told. Closing it stops the chain and the agents' site. */
    public record Demo(Devnet chain, DemoSite site, Cast cast) implements AutoCloseable {
        @Override
        public void close() {
            site.close();
            chain.close();
        }
    }

    /** Sells one thing for a few multiples of a price, by EIP-3009 authorization or by plain transfer. */
    private record Seller(Address address, Usd price, boolean byAuthorization) {}

    private DemoStory(Devnet chain, DemoSite site) {
        this.chain = chain;
        registry = new DemoRegistry(chain, site, timeline);
        treasury = chain.wallet("treasury");
        customer = chain.wallet("customer");
        thief = chain.wallet("thief");
        sellers = List.of(
                new Seller(address("known"), usd("0.25"), true),
                new Seller(address("search"), usd("0.02"), true),
                new Seller(address("translation"), usd("0.10"), true),
                new Seller(address("storage"), usd("0.50"), false),
                new Seller(address("compute"), usd("1.00"), false));
    }

    /** Starts a chain and tells the story up to now. From then on a block is mined every second. */
    public static Demo start() {
        Instant end = Instant.now();
        var chain = Devnet.startAgo(LENGTH);
        var site = new DemoSite();
        try {
            Cast cast = new DemoStory(chain, site).tell(end);
            chain.blocks().catchUp();
            chain.blocks().startTicking();
            return new Demo(chain, site, cast);
        } catch (RuntimeException e) {
            site.close();
            chain.close();
            throw e;
        }
    }

    private Cast tell(Instant end) {
        chain.mint(treasury, usd("100000"));
        treasury.pays(customer, usd("5000"));
        Registration steady = agent("steady", usd("600"), ofHours(11));
        Registration drained = agent("drained", usd("1000"), ofHours(29));
        Registration exposed = agent("exposed", usd("750"), ofHours(31));

        timeline.at(ofHours(40), () -> drained.owner().pays(thief, usd("850")));
        timeline.at(ofDays(9), () -> exposed.owner().approvesUnlimited(address("spender")));
        timeline.at(ofDays(80), () -> steady.ratedBy(customer, 92, "quality"));
        timeline.at(ofDays(45), () -> steady.ratedBy(drained.owner(), 88, "quality"));
        timeline.at(ofDays(30), () -> steady.validatedBy(chain.wallet("validator"), 100));
        timeline.at(ofDays(20), () -> exposed.ratedBy(customer, 75, "quality"));
        registry.honestReview(steady, customer);
        registry.falseReview(exposed);
        registry.plainReview(steady);
        registry.lostReview(drained);
        registry.withdrawnReview(steady);
        registry.bystanders();

        Address known = sellers.get(0).address();
        Address lookAlike = lookAlike(steady.owner().address(), known);
        var payees = new Cast.Payees(
                known, address("fresh"), frozen(), sweeper(), forwarder(), swapper(), claim(), lookAlike);
        timeline.play(chain.blocks(), end);
        return new Cast(
                new Cast.Addresses(Devnet.IDENTITY, Devnet.REPUTATION, Devnet.VALIDATION, Devnet.USDC, Devnet.PERMIT2),
                Devnet.USDC_MINTER,
                new Cast.Agents(listed(steady), listed(drained), listed(exposed)),
                payees);
    }

    /** Funded, then registered by its own wallet, then buying at a regular pace until an hour or two ago. */
    private Registration agent(String name, Usd funds, Duration pace) {
        Wallet wallet = chain.wallet(name);
        treasury.sendsNative(wallet.address(), GAS_MONEY);
        treasury.pays(wallet, funds);
        long purchases = LENGTH.minusDays(1).dividedBy(pace) + 1;
        for (int i = 0; i < purchases; i++) {
            Seller seller = sellers.get(ROUND.get(i % ROUND.size()));
            // The first round has the largest orders, so that no later one is of a new size.
            var amount = new Usd(seller.price().micros() * (i < ROUND.size() ? 4 : 1 + random.nextInt(4)));
            Bytes32 nonce = Abi.keccak(name + " order " + i);
            Duration ago = pace.multipliedBy(purchases - 1 - i).plusSeconds(3600L + random.nextInt(3600));
            timeline.at(ago, () -> buy(wallet, seller, amount, nonce));
        }
        return registry.seller(wallet, name);
    }

    private static void buy(Wallet buyer, Seller seller, Usd amount, Bytes32 nonce) {
        if (seller.byAuthorization()) {
            buyer.paysByAuthorization(seller.address(), amount, nonce);
        } else {
            buyer.pays(seller.address(), amount);
        }
    }

    private Address frozen() {
        Address frozen = address("frozen");
        timeline.at(ofDays(15), () -> customer.pays(frozen, usd("300")));
        timeline.at(ofDays(12), () -> chain.freeze(frozen));
        return frozen;
    }

    private Address sweeper() {
        Wallet stolen = chain.wallet("sweeper");
        timeline.at(ofDays(6), () -> stolen.isSweptTo(thief.address()));
        return stolen.address();
    }

    private Address forwarder() {
        Wallet forwarder = chain.wallet("forwarder");
        Address exit = address("exit");
        for (int i = 0; i < 6; i++) {
            Duration ago = ofHours(3 + 3L * i);
            var received = new Usd((20 + random.nextInt(60)) * 1_000_000L);
            timeline.at(ago, () -> customer.pays(forwarder, received));
            timeline.at(
                    ago.minusSeconds(30L + random.nextInt(30)), () -> forwarder.pays(exit, received.less(usd("0.10"))));
        }
        return forwarder.address();
    }

    private Address swapper() {
        Wallet swapper = chain.wallet("swapper");
        var pool = chain.contracts().pool();
        for (int i = 0; i < 3; i++) {
            Duration ago = ofHours(8 + 6L * i).plusMinutes(30);
            timeline.at(ago, () -> customer.pays(swapper, usd("120")));
            timeline.at(ago.minusHours(4), () -> pool.swap(swapper, usd("110")));
        }
        return swapper.address();
    }

    private Address claim() {
        Address claim = chain.contracts().proxy(chain.contracts().distributor(customer.address(), usd("25")));
        timeline.at(ofDays(25), () -> treasury.pays(claim, usd("2000")));
        timeline.at(ofDays(18), () -> chain.contracts().claim(claim, customer, usd("25")));
        return claim;
    }

    private Address lookAlike(Address victim, Address genuine) {
        Address lookAlike = Poisoner.lookAlikeOf(genuine);
        Duration ago = ofDays(3);
        timeline.at(ago, () -> chain.poisoner().zeroValue(victim, lookAlike));
        timeline.at(ago.minus(ofMinutes(2)), () -> chain.poisoner().fakeToken(victim, lookAlike, usd("0.75")));
        timeline.at(ago.minus(ofMinutes(5)), () -> chain.poisoner().dust(victim, lookAlike, usd("0.0001")));
        return lookAlike;
    }

    private Address address(String label) {
        return chain.wallet(label).address();
    }

    private static Cast.Agent listed(Registration agent) {
        return new Cast.Agent(agent.id(), agent.owner().address());
    }
}
