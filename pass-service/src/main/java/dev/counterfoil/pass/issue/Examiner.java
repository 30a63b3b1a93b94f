package dev.counterfoil.pass.issue;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.level.Rung;
import dev.counterfoil.core.pass.Check;
import dev.counterfoil.core.pass.Checks;
import dev.counterfoil.core.pass.Evidence;
import dev.counterfoil.core.pass.Ground;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import dev.counterfoil.index.Levels;
import dev.counterfoil.pass.PassConfig;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the checks of a page of agents, and revokes and issues what they call for. */
@Singleton
class Examiner {
    private static final Duration AFTER_UNREAD_FREEZE = Duration.ofSeconds(30);
    private static final Ground UNCOVERED =
            new Ground(Ground.Reason.NO_LONGER_COVERED, "The agent is no longer ranked.");

    private final Levels levels;
    private final LivePasses passes;
    private final Recorder recorder;
    private final String issuer;

    /**
     * One sweep of one chain.
     *
     * @param key null in shadow
     */
    record Round(
            Chain chain,
            Sources sources,
            @Nullable SigningKey key,
            Instant now,
            @Nullable Instant demanded) {}

    Examiner(Levels levels, LivePasses passes, Recorders recorders, PassConfig config) {

        this.levels = levels;
        this.passes = passes;
        this.recorder = recorders.of("pass");
        this.issuer = config.issuer();
    }

    /** Blocks. All of the page is committed, or none of it. */
    void examine(Round round, List<Due> page) {
        ChainProfile chain = round.chain().profile();
        var freezes = new Freezes(round.chain(), page, round.sources(), round.now(), round.demanded());
        Map<String, Measurement<Integer>> enrolledLevels = enrolledLevels(chain.id(), page);
        Map<String, List<LivePass>> live =
                Session.await(passes.of(page.stream().map(Due::subject).toList()));
        var rulings = new Rulings(recorder, chain.id(), round.now());
        for (Due agent : page) {
            List<LivePass> its = live.getOrDefault(agent.subject(), List.of());
            if (agent.covered()) {
                List<Freezes.Reading> readings = freezes.of(agent);
                var evidence = new Evidence(
                        round.sources().indexedAt(),
                        agent.registered(),
                        agent.registered()
                                ? agent.storedLevel(round.sources())
                                : Objects.requireNonNull(enrolledLevels.get(agent.subject())),
                        agent.conduct(round.sources()),
                        Freezes.measurements(agent, readings),
                        agent.unlimitedApprovals(round.sources(), round.now()));
                Pass newest = rule(round, agent, Checks.take(evidence, round.now()), its, rulings);
                List<Instant> times = new ArrayList<>(List.of(newest.renewsAt()));
                Checks.nextTurn(evidence, round.now()).ifPresent(times::add);
                if (!freezes.areComplete(agent, readings)) {
                    times.add(Instant.now().plus(AFTER_UNREAD_FREEZE));
                }
                rulings.keep(
                        new Rulings.Kept(agent, Collections.min(times), newest.holds(), round.key() != null, readings));
            } else {
                rulings.revoke(agent, its, any -> Optional.of(UNCOVERED));
                rulings.forget(agent);
            }
        }
        Session.await(rulings.commit());
    }

    /** Gives the Pass that is the agent's newest afterwards. */
    private Pass rule(Round round, Due agent, List<Check> checks, List<LivePass> newestFirst, Rulings rulings) {
        Pass.Holder holder = agent.holder(round.chain().profile());
        rulings.revoke(agent, newestFirst, pass -> pass.groundAgainst(holder, checks));
        if (!newestFirst.isEmpty()) {
            LivePass newest = newestFirst.get(0);
            if (newest.revocation() == null
                    && newest.pass().stillDescribes(holder, checks)
                    && round.now().isBefore(newest.pass().renewsAt())
                    && (newest.jws().isSigned() || round.key() == null)) {
                return newest.pass();
            }
        }
        Pass pass = Pass.issue(
                issuer, recorder.newId(Instant.now()), holder, round.sources().block(), checks, round.now());
        rulings.issue(agent, pass, round.key());
        return pass;
    }

    private Map<String, Measurement<Integer>> enrolledLevels(long chainId, List<Due> page) {
        List<Due> enrolled = page.stream()
                .filter(agent -> agent.covered() && !agent.registered())
                .toList();
        List<Rung> rungs = Session.await(
                levels.paying(chainId, enrolled.stream().map(Due::enrolment).toList()));
        Map<String, Measurement<Integer>> found = new HashMap<>();
        for (int i = 0; i < enrolled.size(); i++) {
            Rung rung = rungs.get(i);
            found.put(
                    enrolled.get(i).subject(),
                    rung.measuredAt() == null || rung.block() == null
                            ? new NotMeasured<>(rung.detail())
                            : Due.measured(
                                    rung.isHeld() ? rung.level() : 0, "payments", rung.measuredAt(), rung.block()));
        }
        return found;
    }
}
