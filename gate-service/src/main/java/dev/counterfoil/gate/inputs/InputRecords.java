package dev.counterfoil.gate.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.inputs.RulesDocument;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.gate.records.RepeatKey;
import dev.counterfoil.gate.records.Repeats;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Lane;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Part;
import dev.counterfoil.recorder.Parts;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import dev.counterfoil.recorder.Step;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Commits the input gate's records, once for each idempotency key, and reads them back. */
@Singleton
class InputRecords {
    /** As long as a check's answer is repeated. A repeat carries its first {@code fresh_until}. */
    private static final Duration REPEATED_FOR = Duration.ofMinutes(10);

    private final Pool pool;
    private final Recorder recorder;
    private final Repeats repeats;
    private final Lane<Pending, UUID> lane;

    record Pending(UUID id, Entry entry, @Nullable Bytes32 repeatKey) {}

    InputRecords(Pool pool, Recorders recorders, Repeats repeats) {
        this.pool = pool;
        this.recorder = recorders.of("gate");
        this.repeats = repeats;
        this.lane = recorder.lane(this::once);
    }

    Pending prepare(Caller caller, Judgement judgement, Optional<RulesDocument> rules, @Nullable RepeatKey key) {
        UUID id = recorder.newId(judgement.result().evaluatedAt());
        String subject = Objects.toString(caller.agentId(), Edits.SUBJECT);
        List<Part> parts =
                rules.stream().map(used -> new Part(Json.write(used))).toList();
        var entry =
                new Entry(id, Judgement.KIND, new Entry.Filing(caller.operatorId(), subject, null), parts, judgement);
        return new Pending(id, entry, key == null ? null : key.id());
    }

    /** Gives the id of the durable record that answers the request: this one's, or that of the request it repeats. */
    Uni<UUID> commit(Pending pending) {
        return lane.submit(pending);
    }

    private Uni<Step.Result<UUID>> once(SqlClient transaction, List<Pending> batch) {
        List<Bytes32> keys =
                batch.stream().map(Pending::repeatKey).filter(Objects::nonNull).toList();
        return Sql.of("""
                        select pg_advisory_xact_lock(hashtext('gate.inputs'), lock)
                        from (select distinct hashtext(encode(key, 'hex')) lock from unnest($1::bytea[]) key order by 1) sorted""")
                .with(keys)
                .run(transaction)
                .chain(() -> repeats.find(transaction, keys))
                .map(answered -> decide(batch, answered));
    }

    private static Step.Result<UUID> decide(List<Pending> batch, Map<Bytes32, byte[]> answered) {
        Map<Bytes32, byte[]> fresh = new HashMap<>();
        List<Outcome<UUID>> outcomes = new ArrayList<>();
        for (Pending each : batch) {
            Bytes32 key = each.repeatKey();
            byte[] stored = key == null ? null : fresh.getOrDefault(key, answered.get(key));
            UUID earlier = stored == null ? null : UUID.fromString(new String(stored, UTF_8));
            if (earlier != null && RecordIds.time(earlier).plus(REPEATED_FOR).isAfter(RecordIds.time(each.id()))) {
                outcomes.add(Outcome.unrecorded(earlier));
                continue;
            } else if (key != null) {
                fresh.put(key, each.id().toString().getBytes(UTF_8));
            }
            outcomes.add(Outcome.of(each.id(), each.entry()));
        }
        return new Step.Result<>(outcomes, fresh.isEmpty() ? List.of() : List.of(Repeats.keeping(fresh)));
    }

    Uni<JsonNode> answer(Caller caller, UUID id) {
        return find(caller, id).map(Judgement::answer);
    }

    Uni<Judgement.InputsEvidence> evidence(Caller caller, UUID id) {
        return find(caller, id).chain(record -> Parts.load(pool, record.parts())
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .map(parts -> Judgement.evidence(record, parts)));
    }

    /** An operator's record is its own and its agent's to read. An anonymous one is for whoever has its id. */
    private Uni<Envelope<ObjectNode>> find(Caller caller, UUID id) {
        return Sql.of("""
                        select body from ledger.gate_record where id = $1 and kind = $2
                          and (operator_id is null or (operator_id = $3 and ($4::bigint is null or subject = $4::text)))""")
                .with(id, Judgement.KIND.name(), caller.operatorId(), caller.agentId())
                .first(pool, row -> Sql.bytes(row, "body"))
                .map(body ->
                        body.orElseThrow(() -> Code.NOT_FOUND.because("id: you have no such result of the input gate")))
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .map(body -> Envelope.read(body, ObjectNode.class));
    }
}
