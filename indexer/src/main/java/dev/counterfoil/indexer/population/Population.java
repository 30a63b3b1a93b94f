package dev.counterfoil.indexer.population;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.IndexConfig;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.IndexerRecords;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.platform.worker.Task;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Step;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks the number of agents held against the identity registry's own counter, at one block. */
@Singleton
public class Population implements Task {
    public static final String NAME = "index.population";

    private static final long EVERY_BLOCKS = 10_000;
    private static final Duration AFTER_FAILED_READ = Duration.ofMinutes(1);
    private static final Duration TO_REACH_HEAD = Duration.ofSeconds(10);
    private static final Entry.Kind KIND = new Entry.Kind("population_check", 1);

    /**
     * A check is due after a reorg or a rebuild too, and when one that found a difference would now come out otherwise,
     * so that a gap does not stay on show after it was filled.
     */
    private static final String STANDING = """
            select c.*, s.backfilled, p.block checked_block, p.registry_agents, p.held_agents, p.not_measured,
                p.id is null or (p.epoch, p.rewinds) <> (c.epoch, c.rewinds) or c.block >= p.block + $2
                or p.measured_at < $3 or (p.registry_agents is null and p.measured_at < $4)
                or (s.backfilled and not p.backfilled)
                or case when s.backfilled and p.registry_agents <> p.held_agents then p.held_agents <> (
                    select count(*) from chain.registration where chain_id = $1 and block <= p.block) else false end due
            from chain.cursor c join chain.registry_state s using (chain_id)
            left join lateral (
                select * from finding.population_check where chain_id = $1 order by measured_at desc limit 1) p on true
            where c.chain_id = $1""";

    private static final String HELD = """
            select (select count(*) from chain.registration where chain_id = $1 and block <= $2) held, backfilled
            from chain.cursor join chain.registry_state using (chain_id)
            where chain_id = $1 and epoch = $3 and rewinds = $4""";

    private final Pool pool;
    private final List<Chain> chains;
    private final Recorder recorder;

    /** A check as it is recorded. The count is null, and never zero, if it could not be read. */
    @RegisterForReflection
    record Check(
            long chainId,
            long block,
            Bytes32 blockHash,
            Instant measuredAt,
            @Nullable BigInteger registryAgents,
            @Nullable String notMeasured,
            long heldAgents,
            boolean backfilled,
            String definition) {}

    Population(Pool pool, Chains chains, IndexConfig config, IndexerRecords records) {
        this.pool = pool;
        this.chains = chains.all().stream()
                .filter(chain -> config.registry() && chain.profile().registries() != null)
                .toList();
        this.recorder = records.recorder();
    }

    void listen(@Observes StartupEvent event, Notifications notifications, Jobs jobs) {
        notifications.on(Topics.REGISTRY, key -> {
            if (key.endsWith(Topics.ANY)) {
                jobs.wake(NAME);
            }
        });
    }

    @Override
    public Duty duty() {
        return new Duty("indexer", NAME, 0, "Population check", "every 10,000 blocks", Duration.ofMinutes(5));
    }

    @Override
    public Duration rest() {
        return Duration.ofSeconds(5);
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        List<String> results = new ArrayList<>();
        boolean more = false;
        for (Chain chain : chains) {
            if (demanded != null) {
                awaitHead(chain);
            }
            Optional<Row> standing = standing(chain, demanded);
            if (standing.isPresent() && standing.get().getBoolean("due")) {
                // The next step finds it no longer due and reports it, or tries again if a reorg spoilt it.
                check(chain, Cursor.of(standing.get()));
                more = true;
            } else {
                results.add(chain.profile().name() + ": "
                        + standing.map(Population::describe).orElse("no block is indexed yet"));
            }
        }
        return new Step(
                more ? "counting" : chains.isEmpty() ? "no registry is indexed" : String.join("; ", results), more);
    }

    private Optional<Row> standing(Chain chain, @Nullable Instant demanded) {
        return Session.await(Sql.of(STANDING)
                .with(chain.profile().id(), EVERY_BLOCKS, Objects.requireNonNullElse(demanded, Instant.EPOCH))
                .with(Instant.now().minus(AFTER_FAILED_READ))
                .first(pool, row -> row));
    }

    private static String describe(Row last) {
        String at = " at block " + last.getLong("checked_block");
        return last.getString("not_measured") != null
                ? "the counter could not be read" + at + ": " + last.getString("not_measured")
                : "the registry counts %s agents%s, and %d are held"
                        .formatted(Columns.whole(last, "registry_agents"), at, last.getLong("held_agents"));
    }

    /** Whoever asks for a check means the chain as it is now. If the index is far behind, its own block has to do. */
    private void awaitHead(Chain chain) {
        Uni<Boolean> reached = chain.rpc().blockNumber(Priority.BACKGROUND).chain(head -> Sql.of(
                        "select from chain.cursor where chain_id = $1 and block >= $2")
                .with(chain.profile().id(), head)
                .run(pool)
                .repeat()
                .withDelay(Duration.ofMillis(50))
                .until(rows -> rows > 0)
                .collect()
                .last()
                .replaceWith(true));
        Session.await(reached.ifNoItem()
                .after(TO_REACH_HEAD)
                .recoverWithItem(false)
                .onFailure(RpcFailure.class)
                .recoverWithItem(false));
    }

    private void check(Chain chain, Cursor cursor) {
        long chainId = chain.profile().id();
        Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        Counter counter = Counter.read(chain, cursor.block(), cursor.hash());
        Optional<Row> held = Session.await(Sql.of(HELD)
                .with(chainId, cursor.block(), cursor.epoch(), cursor.rewinds())
                .first(pool, row -> row));
        if (held.isEmpty()) {
            return;
        }
        var check = new Check(
                chainId,
                cursor.block(),
                cursor.hash(),
                now,
                counter.agents(),
                counter.notMeasured(),
                held.get().getLong("held"),
                held.get().getBoolean("backfilled"),
                Counter.DEFINITION);
        UUID id = recorder.newId(now);
        var entry = new Entry(id, KIND, new Entry.Filing(null, "population:" + chainId, null), List.of(), check);
        Sql insert = Sql.of("""
                        insert into finding.population_check (id, chain_id, measured_at, block, epoch, rewinds, backfilled,
                                                              held_agents, registry_agents, not_measured)
                        values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)""")
                .with(id, chainId, now, cursor.block(), cursor.epoch(), cursor.rewinds(), check.backfilled())
                .with(check.heldAgents(), check.registryAgents(), check.notMeasured());
        Session.await(recorder.edit(transaction -> insert.run(transaction).replaceWith(Outcome.of(id, entry))));
    }
}
