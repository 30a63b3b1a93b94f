package dev.counterfoil.index;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.probe.Balances;
import dev.counterfoil.core.level.AgentRecord;
import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.core.level.Rung;
import dev.counterfoil.core.level.Spending;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Judges levels as of now, a page of agents at a time, and stores nothing. The node is asked only for the balances of
 * those that have paid, and is given {@code patience} to answer.
 */
@Singleton
public class Levels {
    private final Registrations registrations;
    private final AgentRecords records;
    private final Spendings spendings;

    /** A registration's level, and what it was judged from. */
    public record Judged(Agent.Registered agent, AgentRecord record, Spending spending, Ladder ladder) {}

    private record Money(Spending spending, List<Measurement<Usd>> balances) {}

    Levels(Registrations registrations, AgentRecords records, Spendings spendings) {
        this.registrations = registrations;
        this.records = records;
        this.spendings = spendings;
    }

    /** For those of these distinct tokens that exist, in their order. Only public coverage counts. */
    public Uni<List<Judged>> judge(Chain chain, Collection<BigInteger> tokenIds, Duration patience) {
        long chainId = chain.profile().id();
        return registrations.of(chainId, tokenIds).chain(agents -> Uni.combine()
                .all()
                .unis(records.of(chainId, tokenIds), money(chain, agents, patience))
                .with((found, money) -> judged(agents, found, money)));
    }

    /** L7 of each enrolled agent, in their order, from the coverage that only their operators may see. */
    public Uni<List<Rung>> paying(long chainId, List<Agent.Enrolled> agents) {
        return spendings.of(chainId, agents).map(all -> all.stream()
                .map(spending -> Ladder.ofPayments(spending, List.of()).get(0))
                .toList());
    }

    private static List<Judged> judged(
            List<Agent.Registered> agents, Map<BigInteger, AgentRecord> records, List<Money> money) {
        List<Judged> judged = new ArrayList<>();
        for (int at = 0; at < agents.size(); at++) {
            // A reorg between the two reads can take a registration back.
            AgentRecord record = records.get(agents.get(at).tokenId());
            if (record != null) {
                Money its = money.get(at);
                judged.add(new Judged(
                        agents.get(at), record, its.spending(), Ladder.of(record, its.spending(), its.balances())));
            }
        }
        return judged;
    }

    private Uni<List<Money>> money(Chain chain, List<? extends Agent> agents, Duration patience) {
        return spendings.of(chain.profile().id(), agents).chain(spent -> {
            List<List<Address>> wallets = IntStream.range(0, agents.size())
                    .mapToObj(at -> spent.get(at).newest() == null
                            ? List.<Address>of()
                            : agents.get(at).wallets())
                    .toList();
            return new Balances(chain.profile(), chain.rpc())
                    .of(wallets.stream().flatMap(List::stream).distinct().toList(), patience)
                    .map(held -> IntStream.range(0, agents.size())
                            .mapToObj(at -> new Money(
                                    spent.get(at),
                                    wallets.get(at).stream().map(held::get).toList()))
                            .toList());
        });
    }
}
