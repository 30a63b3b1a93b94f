package dev.counterfoil.index;

import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The agents that the Watch, the blast radius and the Pass cover: every enrolled one, on every chain, and each chain's
 * ranked registrations. Nothing here is cached, and nothing is filtered for a caller.
 */
@Singleton
public class Covered {
    private static final String RANKED = """
            select token_id from finding.level l
            where chain_id = $1 and level >= %d
              and (select true from chain.registration where chain_id = $1 and token_id = l.token_id)
            """.formatted(Ladder.RANKED);

    private final Pool pool;
    private final Registrations registrations;
    private final StoredLevels levels;

    Covered(Pool pool, Registrations registrations, StoredLevels levels) {
        this.pool = pool;
        this.registrations = registrations;
        this.levels = levels;
    }

    /**
     * The next page: enrolled agents first, then ranked ones, never both in one page. Only an empty page is the end.
     *
     * @param key of the last subject read, or null to start
     */
    public Uni<List<Subject>> after(long chainId, @Nullable String key, int limit) {
        if (key != null && !Subject.isEnrolled(key)) {
            return rankedAfter(chainId, Subject.id(key), limit);
        }
        long last = key == null ? 0 : Subject.id(key).longValueExact();
        return enrolled(
                        chainId,
                        Sql.of(Agents.ENROLLED + "where id > $1 order by id limit $2")
                                .with(last, limit))
                .chain(page -> page.isEmpty()
                        ? rankedAfter(chainId, BigInteger.ONE.negate(), limit)
                        : Uni.createFrom().item(page));
    }

    /** Those of these keys, all of this chain, that are covered now. */
    public Uni<List<Subject>> of(long chainId, Collection<String> keys) {
        List<Long> ids = keys.stream()
                .filter(Subject::isEnrolled)
                .map(key -> Subject.id(key).longValueExact())
                .toList();
        List<BigInteger> tokens = keys.stream()
                .filter(key -> !Subject.isEnrolled(key))
                .map(Subject::id)
                .toList();
        return both(
                chainId,
                Sql.of(Agents.ENROLLED + "where id = any($1) order by id").with(ids),
                Sql.of(RANKED + "and token_id = any($2)").with(chainId, tokens));
    }

    /** The covered agents whose payments are, or for a registration were, made from any of these wallets. */
    public Uni<List<Subject>> holding(long chainId, Collection<Address> wallets) {
        return both(
                chainId,
                Sql.of(Agents.ENROLLED + """
                        where id in (select agent_id from gate.wallet where address = any($1) and removed_at is null)
                        order by id""").with(wallets),
                Sql.of(RANKED + """
                        and token_id in (select token_id from chain.binding
                                         where chain_id = $1 and wallet = any($2) and active_from is not null)""").with(chainId, wallets));
    }

    public Uni<Boolean> covers(Subject subject) {
        return subject.scope() == Scope.ENROLLED
                ? Uni.createFrom().item(true)
                : of(subject.chainId(), List.of(subject.key())).map(found -> !found.isEmpty());
    }

    private Uni<List<Subject>> rankedAfter(long chainId, BigInteger tokenId, int limit) {
        return levels.atLeast(chainId, Ladder.RANKED, tokenId, limit)
                .chain(page -> registered(
                        chainId, page.stream().map(StoredLevels.Stored::tokenId).toList()));
    }

    private Uni<List<Subject>> both(long chainId, Sql agents, Sql tokens) {
        return Uni.combine()
                .all()
                .unis(enrolled(chainId, agents), ranked(chainId, tokens))
                .with((own, registered) ->
                        Stream.concat(own.stream(), registered.stream()).toList());
    }

    private Uni<List<Subject>> enrolled(long chainId, Sql agents) {
        return agents.list(pool, row -> new Subject(chainId, Agents.agent(row)));
    }

    private Uni<List<Subject>> ranked(long chainId, Sql tokens) {
        return tokens.list(pool, row -> Columns.whole(row, "token_id")).chain(ids -> registered(chainId, ids));
    }

    private Uni<List<Subject>> registered(long chainId, List<BigInteger> tokenIds) {
        return tokenIds.isEmpty()
                ? Uni.createFrom().item(List.of())
                : registrations.of(chainId, tokenIds).map(agents -> agents.stream()
                        .map(agent -> new Subject(chainId, agent))
                        .toList());
    }
}
