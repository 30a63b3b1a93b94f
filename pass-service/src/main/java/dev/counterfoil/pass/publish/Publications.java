package dev.counterfoil.pass.publish;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Agents;
import dev.counterfoil.index.Subject;
import dev.counterfoil.pass.issue.LivePass;
import dev.counterfoil.pass.issue.LivePasses;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Enrolled agents' Passes that their operators have made public. Anyone can enrol any wallet, so a publication never
 * stands for a wallet that is bound to a registration.
 */
@Singleton
public class Publications {
    public static final String SUB_PREFIX = "enrolled:";

    private static final int LISTED = 10;
    private static final Entry.Kind KIND = new Entry.Kind("pass_publication", 1);

    private final Pool pool;
    private final Agents agents;
    private final LivePasses passes;
    private final Recorder recorder;

    @RegisterForReflection
    public record Publication(String sub, boolean published) {}

    @RegisterForReflection
    record Change(
            long agentId, Publication publication, @Nullable UUID byToken) {}

    Publications(Pool pool, Agents agents, LivePasses passes, Recorders recorders) {
        this.pool = pool;
        this.agents = agents;
        this.passes = passes;
        this.recorder = recorders.of("pass");
    }

    Uni<Publication> set(Caller caller, Subject subject, Agent.Enrolled agent, boolean published) {
        Sql set = Sql.of("""
                        insert into pass.enrolment as e (agent_id, published_at) values ($1, case when $2 then now() end)
                        on conflict (agent_id) do update
                        set published_at = case when $2 then coalesce(e.published_at, now()) end
                        returning sub""").with(agent.id(), published);
        return recorder.edit(
                transaction -> set.one(transaction, row -> new Publication(row.getString("sub"), published))
                        .map(publication -> Outcome.of(
                                publication,
                                new Entry(
                                        recorder.newId(Instant.now()),
                                        KIND,
                                        new Entry.Filing(agent.operatorId(), subject.key(), null),
                                        List.of(),
                                        new Change(agent.id(), publication, caller.tokenId())))));
    }

    /** The public Passes of the agent with this {@code sub}, newest first. */
    public Uni<List<LivePass>> bySub(long chainId, String sub) {
        Sql named = Sql.of("select agent_id from pass.enrolment where sub = $1 and published_at is not null")
                .with(Json.quotable(sub));
        return shown(chainId, named).map(found -> found.isEmpty() ? List.of() : found.get(0));
    }

    /**
     * The public Passes of the agent that has this wallet, newest first. A Pass for the wallet alone comes before
     * any in which someone has grouped it with others, now or earlier: a removed wallet leaves its incidents behind.
     */
    public Uni<List<LivePass>> byWallet(long chainId, Address wallet) {
        Sql having = Sql.of("""
                        select agent_id from gate.wallet w join pass.enrolment e using (agent_id)
                        where address = $1 and removed_at is null and published_at is not null
                        order by (select count(*) from gate.wallet where agent_id = w.agent_id and removed_at is null),
                                 exists (select from gate.wallet where agent_id = w.agent_id and removed_at is not null),
                                 published_at
                        limit $2""").with(wallet, LISTED);
        return shown(chainId, having).map(all -> {
            var found = all.stream()
                    .filter(its -> its.get(0).pass().wallets().contains(wallet))
                    .toList();
            if (found.size() > 1 && found.get(0).get(0).pass().wallets().size() > 1) {
                throw Code.AMBIGUOUS_AGENT
                        .because("agent: several published Passes name this wallet among others; pass the id of one")
                        .with(
                                "candidates",
                                found.stream()
                                        .map(its ->
                                                Map.of("id", its.get(0).pass().sub()))
                                        .toList());
            }
            return found.isEmpty() ? List.of() : found.get(0);
        });
    }

    /** For each of the statement's agents that has any, in their order, the Passes that anyone may see. */
    private Uni<List<List<LivePass>>> shown(long chainId, Sql agentIds) {
        return agentIds.list(pool, row -> Subject.enrolledKey(chainId, row.getLong("agent_id")))
                .chain(keys -> passes.of(keys).map(live -> keys.stream()
                        .map(key -> live.getOrDefault(key, List.of()).stream()
                                .takeWhile(each -> each.pass().published())
                                .toList())
                        .filter(its -> !its.isEmpty())
                        .toList()))
                .onItem()
                .transformToMulti(Multi.createFrom()::iterable)
                .select()
                .when(its ->
                        firstRegistered(chainId, its.get(0).pass().wallets()).map(Optional::isEmpty))
                .collect()
                .asList();
    }

    /** One of these wallets that a registration is bound to, or may be while the registry is still being indexed. */
    Uni<Optional<Address>> firstRegistered(long chainId, List<Address> wallets) {
        return Multi.createFrom()
                .iterable(wallets)
                .select()
                .when(wallet -> agents.resolve(null, chainId, wallet.hex())
                        .replaceWith(true)
                        .onFailure(Problem.class)
                        .recoverWithItem(
                                problem -> problem.code() != Code.NOT_FOUND || Agents.isStillIndexing(problem)))
                .toUni()
                .map(Optional::ofNullable);
    }
}
