package dev.counterfoil.core.evaluation;

import dev.counterfoil.core.value.Address;
import java.util.List;
import java.util.Random;

/** Seeded draws that are the same on every platform. */
final class Dice {
    static final long MINUTE = 60;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;

    private final Random random;

    Dice(long seed) {
        // Neighbouring seeds would otherwise start with nearly the same draw.
        this.random = new Random(new Random(seed * 0x9E3779B97F4A7C15L).nextLong());
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** Both ends included. */
    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    double uniform(double least, double most) {
        return least + (most - least) * random.nextDouble();
    }

    /** Every order of magnitude is as likely as another. */
    double logUniform(double least, double most) {
        return least * StrictMath.pow(most / least, random.nextDouble());
    }

    /** A log-normal factor whose median is one. */
    double spread(double sigma) {
        return StrictMath.exp(sigma * random.nextGaussian());
    }

    double pareto(double exponent) {
        return StrictMath.pow(1 - random.nextDouble(), -1 / exponent);
    }

    /** The wait for something that happens at random, this often. */
    double gap(double mean) {
        return -mean * StrictMath.log(1 - random.nextDouble());
    }

    /** Earlier items are far more likely. */
    <T> T favourite(List<T> items) {
        return items.get(Math.min(items.size(), (int) logUniform(1, items.size() + 1)) - 1);
    }

    Address address() {
        var bytes = new byte[20];
        random.nextBytes(bytes);
        return Address.of(bytes);
    }
}
