package dev.counterfoil.canary.fires;

import dev.counterfoil.core.canary.Kind;
import dev.counterfoil.core.canary.Observation;
import dev.counterfoil.core.canary.Sighting;
import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Alert;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Turns sightings into fires. A sighting's key, its record, its alert and its pause commit together, so it is told once,
 * whoever else sees it and whenever a process dies.
 */
@Singleton
public class Fires {
    public static final String WRITER = "canary";

    private static final int OBSERVATIONS_IN_AN_ALERT = 5;

    /** Sorted, so that two commits cannot deadlock. A retirement waits for the lock too, so no fire follows one. */
    private static final String LOCK = """
            select p.id, p.operator_id, p.kind, p.label, p.pause_agent_id, a.name agent
            from canary.plant p left join gate.agent a on a.id = p.pause_agent_id
            where p.id = any($1) and p.retired_at is null order by p.id for no key update of p""";

    private static final String REMEMBER = """
            insert into canary.seen (plant_id, chain_id, key, record_id, noise_block)
            select * from unnest($1::uuid[], $2::bigint[], $3::text[], $4::uuid[], $5::bigint[])
            on conflict do nothing returning record_id, key""";

    private final Recorder recorder;

    /** A record that is made if any of its sightings turns out to be new. */
    private record Draft(UUID id, Row plant, long chainId, boolean noise, List<Sighting> sightings) {}

    private record Told(Draft draft, Fire fire) {}

    Fires(Recorders recorders) {
        this.recorder = recorders.of(WRITER);
    }

    /**
     * Gives the new fires.
     *
     * @param work finds the sightings, and does whatever must commit with them
     */
    public Uni<List<Fire>> append(Function<SqlClient, Uni<List<Touch>>> work) {
        return recorder.edit(transaction -> work.apply(transaction)
                .chain(touches -> touches.isEmpty()
                        ? Uni.createFrom().item(Outcome.unrecorded(List.<Fire>of()))
                        : lock(transaction, touches)
                                .chain(drafts -> keepNew(transaction, drafts))
                                .chain(told -> act(transaction, told))));
    }

    private Uni<List<Draft>> lock(SqlClient transaction, List<Touch> touches) {
        return Sql.of(LOCK)
                .column(touches, Touch::plant)
                .list(transaction, row -> row)
                .map(rows -> {
                    Map<UUID, Row> plants =
                            rows.stream().collect(Collectors.toMap(row -> row.getUUID("id"), row -> row));
                    Instant now = Instant.now();
                    var drafts = new ArrayList<Draft>();
                    for (Touch touch : touches) {
                        Row plant = plants.get(touch.plant());
                        if (plant != null) {
                            touch.sightings().stream()
                                    .collect(Collectors.groupingBy(
                                            seen -> seen.observation().trigger().noise()))
                                    .forEach((noise, some) -> drafts.add(
                                            new Draft(recorder.newId(now), plant, touch.chainId(), noise, some)));
                        }
                    }
                    return drafts;
                });
    }

    private static Uni<List<Told>> keepNew(SqlClient transaction, List<Draft> drafts) {
        record Line(Draft draft, Sighting seen) {}
        List<Line> lines = drafts.stream()
                .flatMap(draft -> draft.sightings.stream().map(seen -> new Line(draft, seen)))
                .toList();
        return Sql.of(REMEMBER)
                .column(lines, line -> line.draft.plant.getUUID("id"))
                .column(lines, line -> line.draft.chainId)
                .column(lines, line -> line.seen.key())
                .column(lines, line -> line.draft.id)
                .column(
                        lines,
                        line -> line.draft.noise ? line.seen.observation().block() : null)
                .list(transaction, row -> row.getUUID("record_id") + row.getString("key"))
                .map(HashSet::new)
                .map(fresh -> drafts.stream()
                        .flatMap(draft -> told(draft, fresh).stream())
                        .toList());
    }

    private static Optional<Told> told(Draft draft, Set<String> fresh) {
        List<Observation> observed = draft.sightings.stream()
                .filter(seen -> fresh.remove(draft.id + seen.key()))
                .map(Sighting::observation)
                .toList();
        if (observed.isEmpty()) {
            return Optional.empty();
        }
        boolean test = observed.get(0).trigger() == Trigger.TEST;
        int kept = Math.min(observed.size(), Fire.OBSERVATIONS_KEPT);
        return Optional.of(new Told(
                draft,
                new Fire(
                        draft.id,
                        draft.plant.getUUID("id"),
                        RecordIds.time(draft.id),
                        test,
                        draft.chainId == Touch.OFF_CHAIN ? null : draft.chainId,
                        observed.subList(0, kept),
                        observed.size() - kept,
                        test || draft.noise ? null : draft.plant.getString("agent"),
                        Fire.DEFINITION)));
    }

    private static Uni<Outcome<List<Fire>>> act(SqlClient transaction, List<Told> told) {
        List<Told> fires = told.stream().filter(each -> !each.draft.noise).toList();
        List<Told> real = fires.stream().filter(each -> !each.fire.test()).toList();
        List<Long> agents = real.stream()
                .map(each -> each.draft.plant.getLong("pause_agent_id"))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return Alert.inserting(fires.stream().map(Fires::alert).toList())
                .run(transaction)
                .call(() -> Sql.of("update canary.plant set fired_at = now() where id = any($1) and fired_at is null")
                        .column(real, each -> each.fire.canary())
                        .run(transaction))
                .call(() -> Sql.of("select gate.pause($1)").with(agents).run(transaction))
                .replaceWith(new Outcome<>(
                        fires.stream().map(Told::fire).toList(),
                        told.stream().map(Fires::entry).toList()));
    }

    private static Entry entry(Told told) {
        String tag = told.draft.noise ? FireLog.NOISE : FireLog.FIRE;
        return new Entry(
                told.fire.id(),
                new Entry.Kind("canary." + tag, 1),
                new Entry.Filing(told.draft.plant.getLong("operator_id"), Fire.subject(told.fire.canary()), tag),
                List.of(),
                told.fire);
    }

    /** It names the canary by its label and id, since mail and chat are no place for its public part. */
    private static Alert alert(Told told) {
        Fire fire = told.fire;
        Row plant = told.draft.plant;
        var summary = new StringJoiner(" ")
                .add("Canary \"%s\" (%s, %s) %s%s."
                        .formatted(
                                plant.getString("label"),
                                Kind.valueOf(plant.getString("kind").toUpperCase(Locale.ROOT))
                                        .words(),
                                fire.canary(),
                                fire.test() ? "was tested" : "fired",
                                fire.chainId() == null ? "" : " on chain " + fire.chainId()));
        fire.observed().stream().limit(OBSERVATIONS_IN_AN_ALERT).forEach(seen -> summary.add(seen.detail()));
        if (fire.observed().size() > OBSERVATIONS_IN_AN_ALERT) {
            summary.add("Its log has more.");
        }
        if (fire.pausedAgent() != null) {
            summary.add("Agent " + fire.pausedAgent() + " is now paused.");
        }
        return new Alert(
                fire.test() ? "canary.tested" : "canary.fired",
                fire.id().toString(),
                plant.getLong("operator_id"),
                fire.chainId(),
                Fire.subject(fire.canary()),
                fire.id(),
                fire.at(),
                summary.toString(),
                fire.observed().get(0).reported());
    }
}
