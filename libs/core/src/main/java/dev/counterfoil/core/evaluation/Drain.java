package dev.counterfoil.core.evaluation;

import static dev.counterfoil.core.evaluation.Dice.DAY;
import static dev.counterfoil.core.evaluation.Dice.HOUR;
import static dev.counterfoil.core.evaluation.Dice.MINUTE;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The thefts that are injected. A thief takes what the wallet holds, so a theft is sized by a supposed balance and by
 * nothing that the scorer measures.
 */
enum Drain {
    ONE_LARGE,
    PROBE_THEN_LARGE,
    MANY_SMALL,
    LOOK_ALIKE,
    SLOW_BLEED;

    private static final double MONTH = 30.0 * DAY;
    private static final double SMALLEST_BALANCE = 25e6;

    /**
     * Where a theft starts.
     *
     * @param spent micro-dollars that the agent has paid so far
     * @param age seconds since its first payment
     * @param recent its newest payment in dollars
     */
    record Victim(long time, double spent, long age, Event recent) {}

    /** In time order. */
    List<Event> inject(Victim victim, Dice dice) {
        double monthly = victim.spent() / Math.max(1, victim.age() / MONTH);
        double balance = Math.max(SMALLEST_BALANCE, monthly * dice.logUniform(1, 12));
        long start = victim.time();
        return switch (this) {
            case ONE_LARGE -> List.of(pays(start, dice.address(), balance));
            case PROBE_THEN_LARGE -> {
                Address thief = dice.address();
                double probe = Math.min(balance / 100, dice.logUniform(0.01e6, 10e6));
                yield List.of(
                        pays(start, thief, probe),
                        pays(start + (long) dice.logUniform(MINUTE, DAY), thief, balance - probe));
            }
            case MANY_SMALL -> {
                int thieves = dice.chance(0.5) ? 1 : dice.between(2, 10);
                int parts = (int) dice.logUniform(20, 200);
                yield split(balance, parts, thieves, start, dice.logUniform(10 * MINUTE, DAY), dice);
            }
            case LOOK_ALIKE -> poisoning(victim, dice);
            case SLOW_BLEED -> {
                int days = dice.between(14, 56);
                yield split(balance, days * dice.between(1, 4), 1, start, (double) (days * DAY), dice);
            }
        };
    }

    private static List<Event> split(double total, int parts, int thieves, long start, double over, Dice dice) {
        List<Address> addresses = Stream.generate(dice::address).limit(thieves).toList();
        List<Event> events = new ArrayList<>();
        for (int part = 0; part < parts; part++) {
            long time = start + (long) dice.uniform(0, over);
            events.add(pays(time, addresses.get(part % thieves), total / parts * dice.uniform(0.5, 1.5)));
        }
        events.sort(Comparator.comparingLong(Event::time));
        return events;
    }

    /** The victim repeats its newest payment, to an imitation. A third are planted by a fake token, which is not seen. */
    private static List<Event> poisoning(Victim victim, Dice dice) {
        String original = victim.recent().other().hex();
        int head = 2 + dice.between(2, 6);
        int tail = original.length() - dice.between(4, 7);
        var imitation = new Address(
                original.substring(0, head) + dice.address().hex().substring(head, tail) + original.substring(tail));
        Event loss = pays(victim.time() + (long) dice.logUniform(HOUR, 3 * DAY), imitation, (double)
                victim.recent().micros());
        return switch (dice.between(1, 3)) {
            case 1 -> List.of(new Event(victim.time(), true, imitation, Usd.ZERO), loss);
            case 2 -> List.of(new Event(victim.time(), false, imitation, new Usd(1_000)), loss);
            default -> List.of(loss);
        };
    }

    private static Event pays(long time, Address thief, double micros) {
        return new Event(time, true, thief, new Usd(Math.max(1, (long) micros)));
    }
}
