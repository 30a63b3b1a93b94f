package dev.counterfoil.gate.check;

import dev.counterfoil.core.check.Check;
import dev.counterfoil.core.check.Scored;
import dev.counterfoil.core.check.Seen;
import dev.counterfoil.core.check.Used;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.gate.policy.Compiled;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.index.Agent;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Part;
import dev.counterfoil.recorder.Parts;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads recorded checks back as the answers they were. */
@Singleton
@RegisterForReflection(targets = {Check.class, Seen.class, Scored.class, Used.class})
class CheckStore {
    private static final String OF_SUBJECT = """
            select body from ledger.gate_record where operator_id = $1 and id >= $2 and id < $3 and subject = $5
              and kind = $6
            order by id desc limit $4""";

    /** Merges each subject's newest, which spares every check a second index. */
    private static final String OF_OPERATOR = """
            with recursive subjects (subject) as (
                select $5::text collate "C"
                union all
                select (select min(subject) from ledger.gate_record where operator_id = $1 and subject > s.subject)
                from subjects s where s.subject is not null
            ), newest as (
                select id from subjects s, lateral (
                    select id from ledger.gate_record where operator_id = $1 and subject = s.subject and id >= $2 and id < $3
                      and kind = $6
                    order by id desc limit $4) its
                where s.subject <> $5 order by id desc limit $4)
            select body from ledger.gate_record where id = any(array(select id from newest)) order by id desc""";

    private static final String OF_TRANSACTION = """
            select body from ledger.gate_record
            where id = any(array(select (hold ->> 'id')::uuid from gate.spend where tx_hash = $6 and operator_id = $1))
              and id >= $2 and id < $3 and ($5::text is null or subject = $5)
            order by id desc limit $4""";

    private final Pool pool;

    /**
     * Which of an operator's checks are wanted.
     *
     * @param txHash those whose holds this transaction settled
     * @param from the least id
     * @param before the id that all must be less than
     */
    record Filter(
            long operator, @Nullable Agent agent, @Nullable Bytes32 txHash, UUID from, UUID before) {}

    CheckStore(Pool pool) {
        this.pool = pool;
    }

    static String subject(Agent agent) {
        return agent instanceof Agent.Registered registered
                ? registered.chainId() + ":" + registered.tokenId()
                : Long.toString(((Agent.Enrolled) agent).id());
    }

    /** An operator's check is its own and its agent's to read. An anonymous one is for whoever has its id. */
    Uni<Answer> find(Caller caller, UUID id) {
        return answers(Sql.of("""
                                select body from ledger.gate_record where id = $1 and kind = $2
                                and (operator_id is null or (operator_id = $3 and ($4::bigint is null or subject = $4::text)))""").with(id, Check.KIND, caller.operatorId(), caller.agentId()))
                .map(found -> found.stream()
                        .findFirst()
                        .orElseThrow(() -> Code.NOT_FOUND.because("id: you have no such check")));
    }

    /** Newest first. */
    Uni<List<Answer>> list(Filter filter, int limit) {
        String subject = filter.agent() == null ? null : subject(filter.agent());
        boolean byTransaction = filter.txHash() != null;
        Sql query = Sql.of(byTransaction ? OF_TRANSACTION : subject == null ? OF_OPERATOR : OF_SUBJECT)
                .with(filter.operator(), filter.from(), filter.before(), limit);
        return answers(
                byTransaction
                        ? query.with(subject, filter.txHash())
                        : query.with(Objects.requireNonNullElse(subject, Edits.SUBJECT), Check.KIND));
    }

    private Uni<List<Answer>> answers(Sql query) {
        return query.list(pool, row -> Envelope.read(Sql.bytes(row, "body"), Check.class))
                .chain(records -> Parts.load(
                                pool,
                                records.stream()
                                        .flatMap(record -> record.parts().stream())
                                        .collect(Collectors.toSet()))
                        .map(parts -> answers(records, parts)));
    }

    private static List<Answer> answers(List<Envelope<Check>> records, Map<String, Part> parts) {
        Map<Part, Compiled.Applied> policies = new HashMap<>();
        return records.stream()
                .map(record -> Answer.of(
                        record.id(),
                        record.content(),
                        part(parts, record, 0),
                        policies.computeIfAbsent(part(parts, record, 1), Compiled.Applied::of)))
                .toList();
    }

    private static Part part(Map<String, Part> parts, Envelope<?> record, int index) {
        return Objects.requireNonNull(
                parts.get(record.parts().get(index)), () -> "a part of record " + record.id() + " is missing");
    }
}
