package dev.counterfoil.core.watch;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Usd;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** An agent whose history a test writes. */
final class Life {
    static final Address OWN = address("own");
    static final Address SELLER = address("seller");
    static final Address STRANGER = address("stranger");

    final Habits habits = new Habits(List.of(OWN));
    Instant now = Instant.parse("2027-01-01T12:00:00Z");

    /** It has paid its seller $5 at noon for 60 days, and it is noon again. */
    static Life steady() {
        return new Life().daily(60, "5");
    }

    static Address address(String name) {
        return Address.of(Arrays.copyOf(Hashes.keccak256(name.getBytes(StandardCharsets.UTF_8)), 20));
    }

    static Address imitating(Address original, int variant) {
        return new Address(original.hex().substring(0, 6)
                + address("twin" + variant).hex().substring(6, 38)
                + original.hex().substring(38));
    }

    Life daily(int days, String usd) {
        for (int day = 0; day < days; day++) {
            pays(SELLER, usd).waits(Duration.ofDays(1));
        }
        return this;
    }

    Life pays(Address payee, String usd) {
        habits.paid(payment(payee, usd));
        return this;
    }

    Life waits(Duration time) {
        now = now.plus(time);
        return this;
    }

    Payment payment(Address payee, String usd) {
        return new Payment(now, payee, Usd.parse(usd));
    }

    Score score(Address payee, String usd) {
        return habits.score(payment(payee, usd));
    }

    List<Harm.Kind> harms(Address payee, String usd) {
        return habits.harms(payment(payee, usd)).stream().map(Harm::kind).toList();
    }

    /** The level, then each reason with its points. */
    static String said(Score score) {
        return score.level()
                + score.reasons().stream()
                        .map(it -> " " + it.code() + "=" + it.points())
                        .collect(Collectors.joining());
    }
}
