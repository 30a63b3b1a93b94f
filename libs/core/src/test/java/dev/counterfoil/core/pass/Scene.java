package dev.counterfoil.core.pass;

import dev.counterfoil.core.facts.PayeeState.Freeze;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Measurement.Measured;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** An agent for which every check holds, until a test changes something. */
final class Scene {
    static final Instant NOW = Instant.parse("2027-03-01T12:00:00Z");
    static final Address WALLET = new Address("0x" + "11".repeat(20));
    static final Address SECOND = new Address("0x" + "22".repeat(20));
    static final Freeze FROZEN = new Freeze(true, List.of("USDC"));
    static final Freeze FREE = new Freeze(false, List.of());

    Instant indexedAt = NOW;
    Instant watchedAt = NOW;
    boolean registered = true;
    Measurement<Integer> level = read(7, Duration.ZERO);
    Instant since = daysAgo(120);
    Conduct.Payment newest = new Conduct.Payment(daysAgo(1), Conduct.Pattern.IN_CHARACTER, false);
    Instant outOfCharacterAt;
    int openIncidents;
    Instant incidentAt;
    final Map<Address, Measurement<Freeze>> freezes = new HashMap<>(Map.of(WALLET, read(FREE, Duration.ZERO)));
    final Map<Address, Measurement<Integer>> approvals = new HashMap<>(Map.of(WALLET, read(0, Duration.ZERO)));

    /** Each part is sound more often than not, so that some agents hold. */
    static Scene random(Random random) {
        var scene = new Scene();
        scene.registered = random.nextBoolean();
        scene.level = sometimes(random, 9, 4, 4);
        scene.since = daysAgo(random.nextInt(400));
        var pattern = List.of(Conduct.Pattern.values()).get(Math.max(0, random.nextInt(12) - 9));
        scene.newest = random.nextInt(10) == 0
                ? null
                : new Conduct.Payment(daysAgo(random.nextInt(35)), pattern, random.nextInt(10) == 0);
        scene.outOfCharacterAt = random.nextBoolean() ? null : daysAgo(random.nextInt(90));
        scene.incidentAt = random.nextBoolean() ? null : daysAgo(random.nextInt(270));
        scene.openIncidents = random.nextInt(10) / 9;
        for (Address wallet : List.of(WALLET, SECOND)) {
            scene.freezes.put(wallet, sometimes(random, FREE, FROZEN, 4));
            scene.approvals.put(wallet, sometimes(random, 0, 2, 15));
        }
        return scene;
    }

    private static <T> Measurement<T> sometimes(Random random, T good, T bad, int oldestHours) {
        int roll = random.nextInt(20);
        return roll == 0
                ? new NotMeasured<>("the node did not answer")
                : read(roll == 1 ? bad : good, Duration.ofMinutes(random.nextInt(oldestHours * 50)));
    }

    static Instant daysAgo(int days) {
        return NOW.minus(Duration.ofDays(days));
    }

    static <T> Measurement<T> read(T value, Duration age) {
        return new Measured<>(value, "test", NOW.minus(age), 1, "test");
    }

    Evidence evidence() {
        var conduct = new Conduct(since, newest, outOfCharacterAt, openIncidents, incidentAt);
        return new Evidence(
                indexedAt, registered, level, read(conduct, Duration.between(watchedAt, NOW)), freezes, approvals);
    }

    List<Check> checks() {
        return Checks.take(evidence(), NOW);
    }

    /** The checks at a later time, with the index and the Watch keeping up and nothing else happening. */
    List<Check.Result> resultsAt(Instant later) {
        indexedAt = later;
        watchedAt = later;
        return Checks.take(evidence(), later).stream().map(Check::result).toList();
    }
}
