package dev.counterfoil.pass.issue;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.facts.PayeeState.Freeze;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Measurement.Measured;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import dev.counterfoil.platform.database.Session;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether a page of agents' wallets are frozen. The index has freeze events only since it began, so the tokens' views
 * are read; a reading then stands until an event, so a node that fails for a while revokes nothing.
 */
final class Freezes {
    private static final Duration READ_AGAIN_AFTER = Duration.ofHours(1);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final String epoch;
    private final Instant oldest;
    private final Map<Address, PayeeState> read = new HashMap<>();

    /**
     * What the views said.
     *
     * @param event the block of the wallet's newest freeze event at the time, in the index of that epoch
     */
    @RegisterForReflection
    record Reading(Address wallet, Freeze freeze, Instant at, long block, String epoch, long event) {}

    /** Blocks while it asks the node about the wallets that have no recent reading. */
    Freezes(Chain chain, List<Due> page, Sources sources, Instant now, @Nullable Instant demanded) {
        this.epoch = sources.epoch();
        this.oldest = demanded == null ? now.minus(READ_AGAIN_AFTER) : demanded;
        Set<Address> wanted = new HashSet<>();
        for (Due agent : page) {
            List<Address> recent = standing(agent).stream()
                    .filter(this::isRecent)
                    .map(Reading::wallet)
                    .toList();
            agent.wallets().stream().filter(wallet -> !recent.contains(wallet)).forEach(wanted::add);
        }
        if (!wanted.isEmpty()) {
            read.putAll(Session.await(
                    chain.payees().state(wanted).ifNoItem().after(PATIENCE).recoverWithItem(Map.of())));
        }
    }

    /** The newest reading of each wallet that has one. */
    List<Reading> of(Due agent) {
        Map<Address, Reading> readings = new HashMap<>();
        standing(agent).forEach(kept -> readings.put(kept.wallet(), kept));
        agent.freezeEvents().forEach((wallet, event) -> {
            PayeeState state = read.get(wallet);
            // A node that lags behind the event would say what was so before it.
            if (state != null && state.freeze() instanceof Measured<Freeze> seen && seen.block() >= event) {
                readings.put(wallet, new Reading(wallet, seen.value(), seen.measuredAt(), seen.block(), epoch, event));
            }
        });
        return List.copyOf(readings.values());
    }

    /** Whether every wallet has a recent reading, so that the node need not be asked again soon. */
    boolean areComplete(Due agent, List<Reading> readings) {
        return readings.stream().filter(this::isRecent).count()
                == agent.wallets().size();
    }

    static Map<Address, Measurement<Freeze>> measurements(Due agent, List<Reading> readings) {
        Map<Address, Measurement<Freeze>> all = new HashMap<>();
        agent.wallets().forEach(wallet -> all.put(wallet, new NotMeasured<>("the tokens' views could not be read")));
        readings.forEach(seen -> all.put(seen.wallet(), Due.measured(seen.freeze(), "views", seen.at(), seen.block())));
        return all;
    }

    private List<Reading> standing(Due agent) {
        Map<Address, Long> events = agent.freezeEvents();
        return agent.keptFreezes().stream()
                .filter(kept -> kept.epoch().equals(epoch) && Objects.equals(events.get(kept.wallet()), kept.event()))
                .toList();
    }

    private boolean isRecent(Reading reading) {
        return !reading.at().isBefore(oldest);
    }
}
