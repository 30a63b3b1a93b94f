package dev.counterfoil.indexer.api;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.core.level.AgentRecord;
import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.AgentRecords;
import dev.counterfoil.index.Registrations;
import dev.counterfoil.index.StoredLevels;
import dev.counterfoil.index.StoredLevels.Stored;
import dev.counterfoil.indexer.levels.Judge;
import dev.counterfoil.platform.http.Page;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts registrations together with their records and levels. Calls block. */
@Singleton
class AgentPages {
    private static final Duration NODE_PATIENCE = Duration.ofSeconds(3);

    private final Registrations registrations;
    private final AgentRecords records;
    private final StoredLevels levels;
    private final Judge judge;

    AgentPages(Registrations registrations, AgentRecords records, StoredLevels levels, Judge judge) {
        this.registrations = registrations;
        this.records = records;
        this.levels = levels;
        this.judge = judge;
    }

    /** Judged now, so that it is as fresh as the index. */
    Optional<RegisteredAgent> one(Chain chain, BigInteger tokenId) {
        return judge.judge(chain, List.of(tokenId), NODE_PATIENCE).stream()
                .findFirst()
                .map(judged -> {
                    Ladder ladder = judged.ladder();
                    return RegisteredAgent.of(
                            chain.profile(),
                            judged.agent(),
                            judged.record(),
                            ladder.level(),
                            ladder.paymentsMeasured(),
                            ladder.rungs());
                });
    }

    /** With the levels as last judged. One that never was is judged now. */
    Page<RegisteredAgent> all(Chain chain, @Nullable BigInteger after, int size) {
        long chainId = chain.profile().id();
        var page = Page.of(await(registrations.after(chainId, after, size + 1)), size, Agent.Registered::tokenId);
        List<BigInteger> tokenIds =
                page.items().stream().map(Agent.Registered::tokenId).toList();
        List<Stored> stored = await(levels.of(chainId, tokenIds));
        if (stored.size() < tokenIds.size()) {
            List<BigInteger> unjudged = new ArrayList<>(tokenIds);
            unjudged.removeAll(stored.stream().map(Stored::tokenId).collect(Collectors.toSet()));
            for (int from = 0; from < unjudged.size(); from += Judge.PAGE) {
                judge.judge(chain, unjudged.subList(from, Math.min(unjudged.size(), from + Judge.PAGE)), NODE_PATIENCE);
            }
            stored = await(levels.of(chainId, tokenIds));
        }
        return new Page<>(views(chain, page.items(), stored), page.nextCursor());
    }

    Page<RegisteredAgent> atLeast(Chain chain, int level, @Nullable BigInteger after, int size) {
        long chainId = chain.profile().id();
        var page = Page.of(await(levels.atLeast(chainId, level, after, size + 1)), size, Stored::tokenId);
        List<BigInteger> tokenIds = page.items().stream().map(Stored::tokenId).toList();
        return new Page<>(views(chain, await(registrations.of(chainId, tokenIds)), page.items()), page.nextCursor());
    }

    /** Leaves out a registration that a reorg took back between two reads. */
    private List<RegisteredAgent> views(Chain chain, List<Agent.Registered> agents, List<Stored> stored) {
        Map<BigInteger, Stored> byToken =
                stored.stream().collect(Collectors.toMap(Stored::tokenId, Function.identity()));
        Map<BigInteger, AgentRecord> found = await(records.of(chain.profile().id(), byToken.keySet()));
        List<RegisteredAgent> views = new ArrayList<>();
        for (Agent.Registered agent : agents) {
            Stored level = byToken.get(agent.tokenId());
            AgentRecord record = found.get(agent.tokenId());
            if (level != null && record != null) {
                views.add(RegisteredAgent.of(
                        chain.profile(), agent, record, level.level(), level.paymentsMeasured(), null));
            }
        }
        return views;
    }
}
