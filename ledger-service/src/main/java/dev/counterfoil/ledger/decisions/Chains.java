package dev.counterfoil.ledger.decisions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.decision.Closing;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and extends agents' chains of decisions. Each entry is a record, so the log proves it too. */
final class Chains {
    private static final int PAGE_SIZE = 200;

    private static final String FIND = """
            select e.agent_id, a.name, (select body from ledger.ledger_record where id = e.record_id)
            from decision.entry e left join gate.agent a on a.id = e.agent_id
            where e.operator_id = $1 and entry_hash = $2 and decision_ref is null and ($3::bigint is null or agent_id = $3)""";

    private static final String SINCE = """
            select exists (select from decision.admitted where operator_id = $1 and entry_hash = $2) admitted,
                array(select upper(status) from decision.entry where operator_id = $1 and decision_ref = $2) outcomes""";

    private static final String PAGE = """
            select (select body from ledger.ledger_record where id = e.record_id) from decision.entry e
            where operator_id = $1 and agent_id = $2 and seq > $3 order by seq limit $4""";

    /** A decision, and what has become of it. */
    record Standing(Author author, Committed decision, boolean admitted, Set<Closing.Status> outcomes) {}

    private Chains() {}

    /** Finds a decision that the caller may act on, and locks its chain. */
    static Uni<Standing> lock(SqlClient transaction, Caller caller, String hash) {
        long operator = Objects.requireNonNull(caller.operatorId());
        return Sql.of(FIND)
                .with(operator, hash, caller.agentId())
                .first(transaction, row -> row)
                .map(found -> found.orElseThrow(() -> Code.NOT_FOUND.because("entry_hash: you have no such decision")))
                .chain(row -> {
                    var author = new Author(operator, row.getLong("agent_id"), row.getString("name"));
                    return author.lock(transaction).chain(() -> Sql.of(SINCE)
                            .with(operator, hash)
                            .one(transaction, since -> standing(author, row, since)));
                });
    }

    private static Standing standing(Author author, Row decision, Row since) {
        return new Standing(
                author,
                committed(decision),
                since.getBoolean("admitted"),
                Stream.of(since.getArrayOfStrings("outcomes"))
                        .map(Closing.Status::valueOf)
                        .collect(Collectors.toSet()));
    }

    /** Links the fields to the end of the author's chain, which must be locked. */
    static Uni<Link> append(SqlClient transaction, Author author, UUID id, ObjectNode fields) {
        // Two agents' chains then share no hash, and one cannot be passed off as the other.
        ObjectNode named = author.name() == null ? fields : fields.deepCopy().put("agent", author.name());
        return Sql.of(
                        "select seq, entry_hash from decision.entry where operator_id = $1 and agent_id = $2 order by seq desc limit 1")
                .with(author.operatorId(), author.agentId())
                .first(transaction, row -> row)
                .chain(last -> {
                    Link link = Link.after(
                            last.map(row -> row.getString("entry_hash")).orElse(Link.GENESIS), Instant.now(), named);
                    boolean outcome = link.text("type").equals(Link.OUTCOME);
                    return Sql.of("insert into decision.entry values ($1, $2, $3, $4, $5, $6, $7)")
                            .with(
                                    author.operatorId(),
                                    author.agentId(),
                                    last.map(row -> row.getLong("seq") + 1).orElse(1L))
                            .with(
                                    link.hash(),
                                    id,
                                    outcome ? link.text("decision_ref") : null,
                                    outcome ? link.text("status") : null)
                            .run(transaction)
                            .replaceWith(link);
                });
    }

    /** Writes the chain from its start, a page at a time. It blocks. */
    static void export(SqlClient client, Author author, OutputStream out) throws IOException {
        for (long after = 0; ; after += PAGE_SIZE) {
            List<Committed> page = Session.await(Sql.of(PAGE)
                    .with(author.operatorId(), author.agentId(), after, PAGE_SIZE)
                    .list(client, Chains::committed));
            for (Committed each : page) {
                out.write(each.entry().line());
            }
            if (page.size() < PAGE_SIZE) {
                return;
            }
        }
    }

    private static Committed committed(Row row) {
        return Envelope.read(Sql.bytes(row, "body"), Committed.class).content();
    }
}
