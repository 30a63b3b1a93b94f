package dev.counterfoil.index;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the agent that a caller means. A warm call reads only memory. */
@Singleton
public class Agents {
    /** The rows that {@link #agent} reads. */
    static final String ENROLLED = """
            select id, operator_id, name, policy_name, paused, array(
                select address from gate.wallet where agent_id = a.id and removed_at is null order by id) wallets
            from gate.agent a
            """;

    private static final String STILL_INDEXING = "still_indexing";
    private static final int REMEMBERED = 100_000;
    private static final int LISTED = 10;

    private final Pool pool;
    private final Registrations registrations;
    private final LiveCache<Long, Agent.Enrolled> enrolled;
    private final LiveCache<Question, Answer> answers;

    private record Question(@Nullable Long operatorId, long chainId, String written) {}

    /**
     * What a reference came to, which may be a refusal.
     *
     * @param viaRegistry the reference, unless it is an enrolled name or wallet, which no chain can change
     */
    private record Answer(
            Uni<Agent> outcome,
            @Nullable Long enrolledId,
            @Nullable String viaRegistry) {}

    /** One of the agents that an ambiguous reference could mean, with the reference that picks it. */
    @RegisterForReflection
    record Candidate(String id, @Nullable Untrusted name) {}

    Agents(Pool pool, Notifications notifications, Registrations registrations) {
        this.pool = pool;
        this.registrations = registrations;
        this.enrolled = new LiveCache<>(notifications, REMEMBERED, this::readEnrolled);
        this.answers = new LiveCache<>(notifications, REMEMBERED, this::answer);
        notifications.on(Topics.AGENT, id -> agentChanged(Long.valueOf(id)));
        notifications.on(Topics.REGISTRY, key -> registryChanged(Topics.chain(key), Topics.afterChain(key)));
    }

    /**
     * Resolves an enrolled name, a wallet, a token id or a slug. The operator's own enrolments come first, also when it
     * has enrolled a wallet of the registration that is named. Fails with a 404 or 409 {@link Problem}, or with
     * {@link InvalidInput}.
     */
    public Uni<Agent> resolve(@Nullable Long operatorId, long chainId, String reference) {
        return answers.get(new Question(operatorId, chainId, reference)).chain(Answer::outcome);
    }

    /** Any operator's agent, so the id must come from a token or a row that the caller may see. */
    public Uni<Agent.Enrolled> enrolled(long agentId) {
        return enrolled.get(agentId);
    }

    /** Whether this is a 404 for a registration that may only not be indexed yet. */
    public static boolean isStillIndexing(Throwable failure) {
        return failure instanceof Problem problem
                && Boolean.TRUE.equals(problem.document().get(STILL_INDEXING));
    }

    private void agentChanged(Long id) {
        enrolled.drop(id);
        answers.dropIf((question, answer) ->
                question.operatorId() != null && (answer.viaRegistry() != null || id.equals(answer.enrolledId())));
    }

    private void registryChanged(long chainId, String reference) {
        answers.dropIf((question, answer) -> question.chainId() == chainId
                && answer.viaRegistry() != null
                && (reference.equals(Topics.ANY) || reference.equals(answer.viaRegistry())));
    }

    private Uni<Answer> answer(Question question) {
        Reference reference;
        try {
            reference = Reference.parse(question.written(), question.chainId());
        } catch (InvalidInput invalid) {
            throw invalid.in("agent");
        }
        Long operatorId = question.operatorId();
        if (operatorId == null) {
            return inPublic(question.chainId(), reference);
        }
        return ownAgent(operatorId, reference)
                .chain(own -> own.isEmpty()
                        ? throughRegistry(operatorId, question.chainId(), reference)
                        : found(own.get(0), null));
    }

    private Uni<List<Long>> ownAgent(long operatorId, Reference reference) {
        if (reference instanceof Reference.Token) {
            return Uni.createFrom().item(List.of());
        }
        return Sql.of(
                        reference instanceof Reference.Wallet
                                ? "select agent_id from gate.wallet where operator_id = $1 and address = $2 and removed_at is null"
                                : "select id from gate.agent where operator_id = $1 and name = $2")
                .with(operatorId, Registrations.parameter(reference))
                .list(pool, row -> row.getLong(0));
    }

    /** Where a registration's two wallets are enrolled apart, its agent wallet decides, as the one that pays. */
    private Uni<Answer> throughRegistry(long operatorId, long chainId, Reference reference) {
        return Sql.of("""
                        select distinct own.id, own.name from (%s) named cross join lateral (
                            select a.id, a.name from chain.binding b
                            join gate.wallet w on w.operator_id = $2 and w.address = b.wallet and w.removed_at is null
                            join gate.agent a on a.id = w.agent_id
                            where b.chain_id = $1 and b.token_id = named.token_id
                              and b.until_position is null and b.active_from is not null
                            order by b.role = 'owner' limit 1) own
                        where exists (select from chain.served_registry where chain_id = $1)
                        order by own.id limit $4""".formatted(Registrations.tokens(reference)))
                .with(chainId, operatorId, Registrations.parameter(reference), LISTED)
                .list(pool, row -> row)
                .chain(own -> switch (own.size()) {
                    case 0 -> inPublic(chainId, reference);
                    case 1 -> found(own.get(0).getLong("id"), reference.text());
                    default ->
                        ambiguous(
                                reference,
                                own.stream()
                                        .map(row -> new Candidate(row.getString("name"), null))
                                        .toList());
                });
    }

    private Uni<Answer> inPublic(long chainId, Reference reference) {
        return registrations.named(chainId, reference, LISTED).chain(named -> switch (named.size()) {
            case 0 -> unknown(chainId, reference);
            case 1 -> Uni.createFrom().item(new Answer(Uni.createFrom().item(named.get(0)), null, reference.text()));
            default ->
                ambiguous(
                        reference,
                        named.stream()
                                .map(agent -> new Candidate(agent.tokenId().toString(), agent.name()))
                                .toList());
        });
    }

    private Uni<Answer> found(long agentId, @Nullable String viaRegistry) {
        return readEnrolled(agentId).map(agent -> new Answer(Uni.createFrom().item(agent), agentId, viaRegistry));
    }

    private static Uni<Answer> ambiguous(Reference reference, List<Candidate> candidates) {
        Problem problem = Code.AMBIGUOUS_AGENT
                .because("agent: %s names several agents; pass the id of one (up to %d are listed)"
                        .formatted(reference.text(), LISTED))
                .with("candidates", candidates);
        return Uni.createFrom().item(refusal(reference, problem));
    }

    private Uni<Answer> unknown(long chainId, Reference reference) {
        return Sql.of("""
                        select registry_start, registry_from > registry_start or exists (
                            select from chain.registry_gap where chain_id = $1 and kind = 'registration') lacking
                        from chain.cursor where chain_id = $1""").with(chainId).first(pool, row -> row).map(cursor -> {
            boolean off = cursor.isPresent() && cursor.get().getLong(0) == null;
            boolean indexing =
                    !off && cursor.map(row -> row.getBoolean("lacking")).orElse(true);
            String detail = "agent: no enrolled agent of yours and no registration on chain %d is named by %s; %s"
                    .formatted(chainId, reference.text(), mend(off, indexing));
            return refusal(reference, Code.NOT_FOUND.because(detail).with(STILL_INDEXING, indexing));
        });
    }

    private static String mend(boolean registryOff, boolean indexing) {
        String enrol = "enrol it with POST /api/agents";
        if (indexing) {
            return "the registry is still backfilling, so try again later, or " + enrol;
        }
        return registryOff ? "the registry is not indexed here, so " + enrol : "check the spelling, or " + enrol;
    }

    private static Answer refusal(Reference reference, Problem problem) {
        return new Answer(Uni.createFrom().failure(problem), null, reference.text());
    }

    private Uni<Agent.Enrolled> readEnrolled(long agentId) {
        return Sql.of(ENROLLED + "where id = $1")
                .with(agentId)
                .first(pool, Agents::agent)
                .map(found -> found.orElseThrow(() -> Code.NOT_FOUND.because("agent: there is no such agent")));
    }

    static Agent.Enrolled agent(Row row) {
        return new Agent.Enrolled(
                row.getLong("id"),
                row.getLong("operator_id"),
                row.getString("name"),
                row.getString("policy_name"),
                row.getBoolean("paused"),
                Columns.addresses(row, "wallets"));
    }
}
