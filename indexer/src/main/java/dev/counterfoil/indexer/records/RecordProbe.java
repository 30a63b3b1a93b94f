package dev.counterfoil.indexer.records;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.outbound.OutboundConfig;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Task;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Asks each distinct registration document, and each distinct endpoint that one lists, once a round. */
@Singleton
public class RecordProbe implements Task {
    public static final String NAME = "index.records";

    /** No turn starts later than this into a step. A step ends only with its last turn, so none is taken twice. */
    private static final Duration STEP = Duration.ofSeconds(20);

    private static final Duration LOOK_FOR_NEW = Duration.ofSeconds(1);

    private final Chains chains;
    private final Intake intake;
    private final Probes probes;
    private final Asker asker;
    private final Duration round;
    private final int mostAtOnce;
    private @Nullable Instant roundBegun;
    private String lastHost = "";

    RecordProbe(
            Chains chains, Intake intake, Probes probes, Asker asker, RecordsConfig config, OutboundConfig outbound) {
        this.chains = chains;
        this.intake = intake;
        this.probes = probes;
        this.asker = asker;
        this.round = config.round();
        this.mostAtOnce = outbound.concurrency();
    }

    @Override
    public Duty duty() {
        String every = round.equals(Duration.ofDays(1)) ? "daily" : "every " + round;
        return new Duty(
                "indexer",
                NAME,
                0,
                "Record probe",
                "new URIs as they arrive, and each again " + every,
                Duration.ofMinutes(10));
    }

    @Override
    public Duration rest() {
        return Duration.ofSeconds(5);
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        if (demanded != null && !demanded.equals(roundBegun)) {
            probes.beginRound(demanded);
            roundBegun = demanded;
        }
        var rota = new Rota(probes, asker, mostAtOnce, lastHost);
        Instant last = Instant.now().plus(STEP);
        boolean more = true;
        int turns = 0;
        while (more && Instant.now().isBefore(last)) {
            boolean arriving = takeIn();
            rota.fill();
            more = arriving || rota.isBusy();
            turns += rota.collect(arriving ? Duration.ZERO : LOOK_FOR_NEW);
        }
        while (rota.isBusy()) {
            turns += rota.collect(LOOK_FOR_NEW);
        }
        lastHost = rota.lastHost();
        String left = more ? "more are due" : "none is due";
        return new Step("Documents and endpoints that had their turn: %d; %s.".formatted(turns, left), more);
    }

    private boolean takeIn() {
        boolean more = false;
        for (Chain chain : chains.all()) {
            more |= intake.advance(chain.profile().id());
        }
        return more;
    }
}
