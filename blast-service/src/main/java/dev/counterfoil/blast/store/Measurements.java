package dev.counterfoil.blast.store;

import static dev.counterfoil.platform.database.Session.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.blast.Price;
import dev.counterfoil.core.blast.Radius;
import dev.counterfoil.core.blast.Revocation;
import dev.counterfoil.core.blast.Search;
import dev.counterfoil.core.blast.Stretch;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Records measurements, and keeps each wallet's row in step with its latest. Calls block. */
@Singleton
@RegisterForReflection(
        ignoreNested = false,
        targets = {Radius.class, Price.class, Revocation.class, Search.class, Lead.class, Measurements.Asked.class})
public class Measurements {
    public static final Duration PERIOD = Duration.ofHours(6);

    private static final Duration WHILE_THIN = Duration.ofMinutes(15);
    private static final Entry.Kind MEASUREMENT = new Entry.Kind("blast.measurement", 1);
    private static final Entry.Kind ANSWER = new Entry.Kind("blast.answer", 1);
    private static final int MOST_NAMED = 200;

    private static final String ROWS = """
            insert into blast.wallet (chain_id, operator_id, wallet)
            select $1, * from unnest($2::bigint[], $3::bytea[]) on conflict do nothing""";

    /** A change that was noted while the node was being read leaves the wallet due. */
    private static final String LATEST = """
            update blast.wallet w set
                due_at = case when w.due_at is null or w.changes <> m.changes then w.due_at
                              when $20 then now() + m.rest * interval '1 ms'
                              else least(w.due_at, now() + m.rest * interval '1 ms') end,
                changed_at = case when w.changes <> m.changes then w.changed_at end,
                least_block = m.block, record_id = m.id, measured_at = m.measured_at, block = m.block,
                block_time = m.block_time, unlimited_to_keys = m.to_keys, unlimited_spender = m.spender,
                searched_since = m.since, indexed_approvals = m.indexed, scanned_from = m.scanned_from,
                scanned_to = m.scanned_to, scanned_all_tokens = m.all_tokens, leads = m.leads,
                listed_dropped = m.listed_dropped, others_dropped = m.others_dropped
            from unnest($2::bigint[], $3::bytea[], $4::bigint[], $5::bigint[], $6::uuid[], $7::timestamptz[],
                        $8::bigint[], $9::timestamptz[], $10::integer[], $11::bytea[], $12::timestamptz[], $13::bigint[],
                        $14::bigint[], $15::bigint[], $16::boolean[], $17::bytea[], $18::boolean[], $19::boolean[])
                m(operator_id, wallet, changes, rest, id, measured_at, block, block_time, to_keys, spender, since,
                  indexed, scanned_from, scanned_to, all_tokens, leads, listed_dropped, others_dropped)
            where w.chain_id = $1 and w.wallet = m.wallet and w.operator_id = m.operator_id and m.block >= w.least_block""";

    private final Recorder recorder;
    private final Pool pool;

    public record Recorded(UUID id, Measured measured) {}

    /** An answer and the measurements in it, all durable. */
    public record Answered(UUID id, List<Recorded> wallets) {}

    /** An answer as it is recorded. */
    record Asked(long chainId, String about, List<UUID> measurements) {}

    Measurements(Recorders recorders, Pool pool) {
        this.recorder = recorders.of("blast");
        this.pool = pool;
    }

    /** The wallets are next due after a full rest. */
    public void recordSweep(ChainProfile chain, List<Measured> measured) {
        List<Recorded> recorded = identified(measured);
        List<Entry> entries = recorded.stream()
                .map(each -> entry(each, each.measured().before().holder().operator()))
                .toList();
        commit(chain, recorded, entries, true);
    }

    /** The records are the asking operator's. No wallet's turn in the sweep is put off. */
    public Answered recordAnswer(ChainProfile chain, @Nullable Long operator, String about, List<Measured> measured) {
        List<Recorded> recorded = identified(measured);
        UUID id = recorder.newId(Instant.now());
        var asked =
                new Asked(chain.id(), about, recorded.stream().map(Recorded::id).toList());
        var entries = new ArrayList<Entry>();
        recorded.forEach(each -> entries.add(entry(each, operator)));
        entries.add(new Entry(id, ANSWER, new Entry.Filing(operator, about, null), List.of(), asked));
        commit(chain, recorded, entries, false);
        return new Answered(id, recorded);
    }

    /** A {@link Radius} as it was recorded. */
    public ObjectNode read(UUID id) {
        byte[] body = await(Sql.of("select body from ledger.blast_record where id = $1")
                .with(id)
                .one(pool, row -> Sql.bytes(row, "body")));
        return Envelope.read(body, ObjectNode.class).content();
    }

    private List<Recorded> identified(List<Measured> measured) {
        return measured.stream()
                .map(each -> new Recorded(recorder.newId(each.radius().measuredAt()), each))
                .toList();
    }

    private static Entry entry(Recorded recorded, @Nullable Long operator) {
        Radius radius = recorded.measured().radius();
        var filing = new Entry.Filing(operator, radius.chainId() + ":" + radius.wallet(), null);
        return new Entry(recorded.id(), MEASUREMENT, filing, List.of(), radius);
    }

    private void commit(ChainProfile chain, List<Recorded> recorded, List<Entry> entries, boolean swept) {
        List<Recorded> latest =
                recorded.stream().filter(each -> !each.measured().lags()).toList();
        List<Holder> holders =
                latest.stream().map(each -> each.measured().before().holder()).toList();
        await(recorder.edit(transaction -> Wallets.lock(transaction)
                .chain(() -> Wallets.about(ROWS, chain.id(), holders).run(transaction))
                .chain(() -> latest(chain, holders, latest).with(swept).run(transaction))
                .chain(() -> announce(transaction, chain.id(), holders))
                .replaceWith(new Outcome<>(true, entries))));
    }

    private static Sql latest(ChainProfile chain, List<Holder> holders, List<Recorded> recorded) {
        List<Measured> measured = recorded.stream().map(Recorded::measured).toList();
        List<Radius> radii = measured.stream().map(Measured::radius).toList();
        List<Memory> memories = measured.stream().map(Measured::memory).toList();
        return Wallets.about(LATEST, chain.id(), holders)
                .column(measured, each -> each.before().changes())
                .column(measured, each -> rest(chain, each).toMillis())
                .column(recorded, Recorded::id)
                .column(radii, Radius::measuredAt)
                .column(radii, Radius::block)
                .column(radii, Radius::blockTime)
                .column(radii, Radius::unlimitedToKeys)
                .column(radii, Measurements::unlimitedSpender)
                .column(measured, Measured::searchedSince)
                .column(measured, Measured::indexedApprovals)
                .column(memories, memory -> scanned(memory, Stretch::from))
                .column(memories, memory -> scanned(memory, Stretch::to))
                .column(memories, Memory::allTokens)
                .column(memories, memory -> Lead.pack(memory.leads().all()))
                .column(memories, memory -> memory.leads().listedDropped())
                .column(memories, memory -> memory.leads().othersDropped());
    }

    /** A verdict that has turned is confirmed once its block is final, since the index does not see every reorg. */
    private static Duration rest(ChainProfile chain, Measured measured) {
        if (measured.turned()) {
            return chain.blockTime().multipliedBy(chain.finalityDepth() + 1L);
        }
        return measured.thin() ? WHILE_THIN : PERIOD;
    }

    private static Uni<?> announce(SqlClient transaction, long chainId, List<Holder> holders) {
        List<String> keys = holders.size() > MOST_NAMED
                ? List.of(Topics.ANY)
                : holders.stream().map(holder -> holder.wallet().hex()).toList();
        Uni<?> sent = Uni.createFrom().voidItem();
        for (String key : keys) {
            sent = sent.chain(() -> Notifications.send(transaction, Topics.BLAST, chainId + ":" + key));
        }
        return sent;
    }

    private static @Nullable Address unlimitedSpender(Radius radius) {
        return radius.allowances().stream()
                .filter(Radius.Allowance::unlimitedToKey)
                .map(Radius.Allowance::spender)
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Long scanned(Memory memory, Function<Stretch, Long> end) {
        return memory.scanned() == null ? null : end.apply(memory.scanned());
    }
}
