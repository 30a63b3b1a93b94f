package dev.counterfoil.pass.show;

import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Asks;
import dev.counterfoil.index.Covered;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.Subject;
import dev.counterfoil.pass.issue.LivePass;
import dev.counterfoil.pass.issue.LivePasses;
import dev.counterfoil.pass.publish.Publications;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the Passes that a caller means and may see: its own agent's, else a registration's, else a published one's. */
@Singleton
class Finder {
    private final Pool pool;
    private final Lookup lookup;
    private final Asks asks;
    private final Covered covered;
    private final LivePasses passes;
    private final Publications publications;

    /**
     * An agent's live Passes.
     *
     * @param newestFirst empty only for a known agent that has none
     * @param checkedAt when they were last compared with their sources
     */
    record Found(List<LivePass> newestFirst, Instant checkedAt) {}

    Finder(Pool pool, Lookup lookup, Asks asks, Covered covered, LivePasses passes, Publications publications) {
        this.pool = pool;
        this.lookup = lookup;
        this.asks = asks;
        this.covered = covered;
        this.passes = passes;
        this.publications = publications;
    }

    Uni<Found> find(Caller caller, @Nullable String agent, @Nullable String chain) {
        String reference = Params.required("agent", agent, String::strip);
        long chainId = lookup.chain(chain).id();
        // The time is read first, so that it never vouches for more than the Passes show.
        return Sql.of("select coalesce(max(checked_at), 'epoch') at from pass.cursor where chain_id = $1")
                .with(chainId)
                .one(pool, row -> Sql.time(row, "at"))
                .chain(checkedAt -> named(caller, chainId, reference).map(live -> new Found(live, checkedAt)));
    }

    private Uni<List<LivePass>> named(Caller caller, long chainId, String reference) {
        if (reference.startsWith(Publications.SUB_PREFIX)) {
            return orElse(
                    publications.bySub(chainId, reference),
                    Code.NOT_FOUND.because("agent: no published Pass has this sub"));
        }
        return lookup.agent(caller, chainId, reference).onItemOrFailure().transformToUni((agent, failure) -> {
            if (failure == null) {
                return of(caller, new Subject(chainId, agent));
            }
            boolean wallet = reference.startsWith("eip155:") || Address.isWellFormed(reference);
            return wallet && failure instanceof Problem unknown && unknown.code() == Code.NOT_FOUND
                    ? orElse(
                            publications.byWallet(
                                    chainId, Account.parse(reference).address()),
                            unknown)
                    : Uni.createFrom().failure(failure);
        });
    }

    private static Uni<List<LivePass>> orElse(Uni<List<LivePass>> published, Problem unknown) {
        return published.invoke(found -> {
            if (found.isEmpty()) {
                throw unknown;
            }
        });
    }

    /** Asking about a registration has its wallets tracked, without which it cannot become or stay ranked. */
    private Uni<List<LivePass>> of(Caller caller, Subject subject) {
        return passes.of(List.of(subject.key()))
                .map(live -> live.getOrDefault(subject.key(), List.of()))
                .call(live -> ask(caller, subject)
                        .call(tracked -> live.isEmpty()
                                ? explainAbsence(caller, subject, tracked)
                                : Uni.createFrom().voidItem()));
    }

    /** False if the quota has no place for it. Every visitor of a page fetches its badge, so that is a mere look. */
    private Uni<Boolean> ask(Caller caller, Subject subject) {
        if (!(subject.agent() instanceof Agent.Registered registered)) {
            return Uni.createFrom().item(true);
        }
        return caller.role() == null ? asks.fileIfSpare(registered) : asks.file(registered);
    }

    /** Succeeds only if the agent is known to have no Pass. */
    private Uni<?> explainAbsence(Caller caller, Subject subject, boolean tracked) {
        return tracked
                ? lookup.covered(caller, subject.chainId(), subject.reference(), false)
                        .call(() -> refuseIfComing(subject))
                : refuseIfComing(subject).onItem().failWith(Lookup::quotaFull);
    }

    private Uni<?> refuseIfComing(Subject subject) {
        return covered.covers(subject).invoke(coming -> {
            if (coming) {
                throw Code.NOT_INDEXED_YET.because("this agent's Pass is being issued; ask again");
            }
        });
    }
}
