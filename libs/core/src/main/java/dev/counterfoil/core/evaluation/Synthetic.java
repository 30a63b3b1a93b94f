package dev.counterfoil.core.evaluation;

import static dev.counterfoil.core.evaluation.Dice.DAY;
import static dev.counterfoil.core.evaluation.Dice.HOUR;
import static dev.counterfoil.core.evaluation.Dice.MINUTE;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** An invented history of one honest agent. Its amounts are drawn as floats and are exact from then on. */
public final class Synthetic {
    /** Stands in the token column, so that every row says what it is. */
    public static final String TOKEN = "SYNTHETIC";

    public static final String HEADER = "time_utc,from,to,token,amount_usd,tx_hash";

    private static final long START = Instant.parse("2025-01-01T00:00:00Z").getEpochSecond();

    /** How an agent spends. */
    public enum Kind {
        MICROPAYER,
        BILLS,
        GROWING,
        BURSTY,
        ROAMING,
        HEAVY_TAILED;

        /** Agents take the kinds in turn. */
        public static Kind of(int number) {
            List<Kind> all = List.of(values());
            return all.get(number % all.size());
        }
    }

    private record Seller(Address address, double price) {}

    private final Dice dice;
    private final Address wallet;
    private final double length;
    private final List<Event> payments = new ArrayList<>();

    public Synthetic(long seed, int number, int days) {
        this.dice = new Dice(seed * 1_000_003 + number);
        this.wallet = dice.address();
        this.length = (double) (days * DAY);
        switch (Kind.of(number)) {
            case MICROPAYER -> micropayer();
            case BILLS -> bills();
            case GROWING -> growing();
            case BURSTY -> bursty();
            case ROAMING -> roaming();
            case HEAVY_TAILED -> heavyTailed();
        }
        payments.sort(Comparator.comparingLong(Event::time));
        surprises();
        payments.sort(Comparator.comparingLong(Event::time));
    }

    /** Its payments as lines under {@link #HEADER}. They are in no transaction, so the hash is empty. */
    public Stream<String> rows() {
        return payments.stream()
                .map(paid -> Instant.ofEpochSecond(paid.time()) + "," + wallet + "," + paid.other() + "," + TOKEN + ","
                        + paid.amount() + ",");
    }

    /** Fixed prices of a fraction of a cent and up, from sellers that come and go, with busy and quiet days. */
    private void micropayer() {
        DoubleSupplier price = () -> dice.logUniform(0.001, 0.25);
        List<Seller> sellers = sellers(dice.between(2, 12), price);
        double perDay = dice.logUniform(3, 60);
        for (long day = 0; day < length; day += DAY) {
            churn(sellers, 1.0 / 30, price);
            double gap = DAY / (perDay * dice.spread(0.6));
            for (double at = dice.gap(gap); at < DAY; at += dice.gap(gap)) {
                Seller seller = dice.favourite(sellers);
                pay(day + at, seller.address(), seller.price());
            }
        }
    }

    /** Weekly and monthly bills, flat or metered, a few hours late, with price rises and changes of supplier. */
    private void bills() {
        double scale = dice.logUniform(5, 500);
        for (int bill = dice.between(2, 8); bill > 0; bill--) {
            double period = (double) (dice.chance(0.3) ? 7 * DAY : 30 * DAY);
            double metering = dice.chance(0.5) ? 0.3 : 0;
            double price = scale * dice.spread(1);
            Address supplier = dice.address();
            for (double due = dice.uniform(0, period); due < length; due += period) {
                if (dice.chance(period / (730 * DAY))) {
                    supplier = dice.address();
                    price *= dice.spread(0.4);
                }
                price *= dice.chance(0.05) ? 1.15 : 1;
                pay(due + dice.gap(3 * HOUR), supplier, price * dice.spread(metering));
            }
        }
    }

    /** Office hours, and spend that grows 3 to 30 times in a year, by both count and size. */
    private void growing() {
        double scale = dice.logUniform(0.2, 20);
        DoubleSupplier price = () -> scale * dice.spread(0.7);
        List<Seller> sellers = sellers(dice.between(2, 6), price);
        double growth = dice.logUniform(3, 30);
        double perDay = dice.logUniform(0.5, 5);
        long opens = dice.between(0, 23) * HOUR;
        for (long day = 0; day < length; day += DAY) {
            churn(sellers, 1.0 / 45, price);
            double grown = StrictMath.pow(growth, 0.5 * day / (365 * DAY));
            double gap = 9 * HOUR / (perDay * grown);
            for (double at = dice.gap(gap); at < 9 * HOUR; at += dice.gap(gap)) {
                Seller seller = dice.favourite(sellers);
                double late = dice.chance(0.01) ? dice.uniform(0, DAY) : 0;
                pay(day + opens + at + late, seller.address(), seller.price() * grown * dice.spread(0.5));
            }
        }
    }

    /** Silent for days or weeks, then a job of a few to hundreds of payments, sometimes with a new supplier. */
    private void bursty() {
        double scale = dice.logUniform(0.02, 5);
        DoubleSupplier price = () -> scale * dice.spread(0.7);
        List<Seller> sellers = sellers(dice.between(2, 6), price);
        double pause = dice.logUniform(3, 25) * DAY;
        for (double job = 0; job < length; job += dice.gap(pause)) {
            churn(sellers, 0.15, price);
            double pace = dice.logUniform(5, 5 * MINUTE);
            double at = job;
            for (int left = (int) Math.min(1_000, 1 + 20 * dice.spread(1)); left > 0; left--) {
                Seller seller = dice.favourite(sellers);
                at += dice.gap(pace);
                pay(at, seller.address(), seller.price() * dice.spread(0.3));
            }
        }
    }

    /** A shopper: 30% to 80% of its payments go to an address that it has never paid. */
    private void roaming() {
        double scale = dice.logUniform(0.5, 50);
        double novelty = dice.uniform(0.3, 0.8);
        double gap = DAY / dice.logUniform(0.5, 8);
        List<Address> met = new ArrayList<>();
        for (double at = 0; at < length; at += dice.gap(gap)) {
            boolean fresh = met.isEmpty() || dice.chance(novelty);
            if (fresh) {
                met.add(dice.address());
            }
            pay(at, fresh ? met.get(met.size() - 1) : dice.favourite(met), scale * dice.spread(0.9));
        }
    }

    /** Pareto amounts, so that now and then a payment dwarfs all before it. One in ten is to a new payee. */
    private void heavyTailed() {
        double scale = dice.logUniform(0.5, 50);
        double exponent = dice.uniform(1.1, 2);
        double gap = DAY / dice.logUniform(0.3, 5);
        List<Address> met = new ArrayList<>(List.of(dice.address()));
        for (double at = 0; at < length; at += dice.gap(gap)) {
            boolean fresh = dice.chance(0.1);
            if (fresh) {
                met.add(dice.address());
            }
            pay(at, fresh ? met.get(met.size() - 1) : dice.favourite(met), scale * dice.pareto(exponent));
        }
    }

    /**
     * What any honest agent does now and then: twice a year a purchase from a stranger of 2 to 20 times a recent
     * payment, one in four after a test payment; and every other year an outage of up to a month.
     */
    private void surprises() {
        List<Event> routine = List.copyOf(payments);
        for (double at = dice.gap(182 * DAY); at < length; at += dice.gap(182 * DAY)) {
            long time = START + (long) at;
            List<Event> earlier =
                    routine.stream().filter(paid -> paid.time() < time).toList();
            if (!earlier.isEmpty()) {
                Event recent = earlier.get(Math.max(0, earlier.size() - dice.between(1, 10)));
                double dollars = recent.micros() / 1e6 * dice.logUniform(2, 20);
                Address stranger = dice.address();
                if (dice.chance(0.25)) {
                    pay(at, stranger, Math.min(1, dollars / 100));
                }
                pay(at + 10 * MINUTE, stranger, dollars);
            }
        }
        for (double at = dice.gap(730 * DAY); at < length; at += dice.gap(730 * DAY)) {
            long down = START + (long) at;
            long up = down + dice.between(3, 30) * DAY;
            payments.removeIf(paid -> paid.time() >= down && paid.time() < up);
        }
    }

    private List<Seller> sellers(int count, DoubleSupplier price) {
        return new ArrayList<>(Stream.generate(() -> new Seller(dice.address(), price.getAsDouble()))
                .limit(count)
                .toList());
    }

    /** A new seller joins at any rank, the favourite's included. */
    private void churn(List<Seller> sellers, double chance, DoubleSupplier price) {
        if (dice.chance(chance)) {
            sellers.add(dice.between(0, sellers.size()), new Seller(dice.address(), price.getAsDouble()));
        }
    }

    private void pay(double at, Address payee, double dollars) {
        if (at < length) {
            payments.add(new Event(START + (long) at, true, payee, new Usd(Math.max(1, (long) (dollars * 1e4)) * 100)));
        }
    }
}
