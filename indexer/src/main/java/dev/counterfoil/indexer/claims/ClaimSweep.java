package dev.counterfoil.indexer.claims;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.platform.worker.Task;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The claim sweep. Each step takes in new feedback and hands out the lanes that are due; it waits for no host. */
@Singleton
public class ClaimSweep implements Task {
    static final String NAME = "index.claims";

    private static final Duty DUTY =
            new Duty("indexer", NAME, 0, "Claim sweep", Schedule.IN_WORDS, Duration.ofMinutes(5));
    private static final Duration REST = Duration.ofSeconds(5);
    private static final Duration LONGEST_WAIT = Duration.ofMillis(500);
    private static final int HOSTS_AT_ONCE = 24;
    private static final int MOST_OWN_LANES = 200;
    private static final Bytes32 LEAST_ID = Bytes32.of(new byte[32]);

    private final Chains chains;
    private final Intake intake;
    private final Agenda agenda;
    private final Crew crew;

    /** Hosts take turns, in the order of their names. */
    private String lastHost = Lanes.HOSTS;

    private @Nullable Instant demand;
    private Optional<Bytes32> demandedThrough = Optional.empty();
    private long checkedBeforeRun;

    ClaimSweep(Chains chains, Intake intake, Agenda agenda, Crew crew, Notifications notifications, Jobs jobs) {
        this.chains = chains;
        this.intake = intake;
        this.agenda = agenda;
        this.crew = crew;
        for (String topic : List.of(Topics.FEEDBACK, Topics.REORG)) {
            notifications.on(topic, chain -> {
                crew.stir();
                jobs.wake(NAME);
            });
        }
    }

    @Override
    public Duty duty() {
        return DUTY;
    }

    @Override
    public Duration rest() {
        return REST;
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        boolean arriving = makeDue(demanded);
        for (Chain chain : chains.all()) {
            arriving |= intake.step(chain.profile().id());
        }
        // Read before the lanes are, since a shift that ends in between may have moved claims to another lane.
        Set<String> busy = crew.busy();
        boolean anyDue = agenda.anyDue();
        boolean oursDue = anyDue && startOurs();
        boolean hostsDue = anyDue && startHosts(busy);
        boolean more = arriving || oursDue || hostsDue || !busy.isEmpty();
        if (more && !arriving) {
            crew.awaitNews(LONGEST_WAIT);
        }
        long checked = crew.checked() - checkedBeforeRun;
        String done = checked == 1 ? "Checked 1 claim" : "Checked " + checked + " claims";
        if (more) {
            return new Step(done + " so far; more are due.", true);
        }
        checkedBeforeRun += checked;
        return new Step(checked == 0 ? "No claim was due." : done + ".", false);
    }

    /** Meets a demand one page at a time. Gives whether pages are left. */
    private boolean makeDue(@Nullable Instant demanded) {
        if (demanded != null && !demanded.equals(demand)) {
            demand = demanded;
            demandedThrough = Optional.of(LEAST_ID);
        }
        if (demand != null && demandedThrough.isPresent()) {
            demandedThrough = agenda.demand(demand, demandedThrough.get());
        }
        return demandedThrough.isPresent();
    }

    private boolean startOurs() {
        List<String> lanes = agenda.dueLanes(Lanes.OURS, Lanes.OURS, MOST_OWN_LANES);
        lanes.forEach(crew::start);
        return !lanes.isEmpty();
    }

    /** Gives whether any host may be due. */
    private boolean startHosts(Set<String> busy) {
        long free = HOSTS_AT_ONCE
                - busy.stream().filter(lane -> lane.startsWith(Lanes.HOSTS)).count();
        if (free <= 0) {
            return true;
        }
        List<String> lanes = new ArrayList<>(agenda.dueLanes(Lanes.HOSTS, lastHost, HOSTS_AT_ONCE));
        if (lanes.size() < HOSTS_AT_ONCE && !lastHost.equals(Lanes.HOSTS)) {
            lanes.addAll(agenda.dueLanes(Lanes.HOSTS, Lanes.HOSTS, HOSTS_AT_ONCE));
        }
        if (lanes.isEmpty()) {
            lastHost = Lanes.HOSTS;
        }
        for (String lane : lanes) {
            if (free > 0) {
                free -= crew.start(lane) ? 1 : 0;
                lastHost = lane;
            }
        }
        return !lanes.isEmpty();
    }
}
