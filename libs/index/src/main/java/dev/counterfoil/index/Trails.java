package dev.counterfoil.index;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the transfers and approvals of many agents in chain order. Agents that are read together share a scope. On a
 * repeatable-read transaction, all answers are of one moment.
 */
public record Trails(SqlClient client, long chainId) {
    private static final String STANDING = "with " + Spans.WALLETS + """
            select agent, wallet, covered_from, until, covered_since, complete,
                   (select revision from chain.coverage where chain_id = $1 and scope = $2 and wallet = w.wallet),
                   greatest(-1,
                       (select max(position) from chain.transfer
                        where chain_id = $1 and wallet = w.wallet and position >= covered_from and position < until),
                       (select max(position) from chain.approval
                        where chain_id = $1 and wallet = w.wallet and position >= covered_from and position < until)) newest
            from wallets w where covered_from is not null""";

    /** The limit is applied to each wallet and agent as well, so that no more is read than can be given. */
    private static final String EVENTS = "with " + Spans.WALLETS + """
            select place::integer - 1 agent, e.* from unnest($7::bigint[]) with ordinality a(after, place)
            cross join lateral (
                select distinct on (position) e.* from wallets w
                cross join lateral (
                    (select position, block, log_index, time, outgoing, wallet, counterparty, token, units, usd, tx_hash,
                            nonce, %s mark
                     from chain.transfer t
                     where chain_id = $1 and wallet = w.wallet
                       and position > greatest(after, w.covered_from - 1) and position < w.until
                     order by position limit $8)
                    union all
                    (select position, null, null, time, null, null, null, null, null, null, null, null, null
                     from chain.approval
                     where chain_id = $1 and wallet = w.wallet
                       and position > greatest(after, w.covered_from - 1) and position < w.until
                     order by position limit $8)) e
                where w.agent = place - 1 and w.covered_from is not null
                order by position, outgoing desc limit $8) e
            order by place, position limit $8""".formatted(Payments.MARK);

    /**
     * Where a chain's index stands.
     *
     * @param epoch changes when the index is rebuilt
     * @param rewindSeq grows with each reorg
     */
    public record Tip(UUID epoch, long rewindSeq, long block, Bytes32 blockHash, Instant freshAt) {}

    /** The wallets that sent something in new blocks, up to and including {@code block}. */
    public record Senders(long block, List<Address> wallets) {}

    /** How much a wallet's dollars changed by, in micros, from a transfer on and including it. */
    public record Flow(Address wallet, long position, long micros) {}

    /** Empty before the first block. */
    public Uni<Optional<Tip>> tip() {
        return Sql.of("""
                select epoch, block, block_hash, fresh_at,
                       (select coalesce(max(seq), 0) from chain.rewind where chain_id = $1) seq
                from chain.cursor where chain_id = $1""")
                .with(chainId)
                .first(
                        client,
                        row -> new Tip(
                                row.getUUID("epoch"),
                                row.getLong("seq"),
                                row.getLong("block"),
                                Sql.word(row, "block_hash"),
                                Sql.time(row, "fresh_at")));
    }

    /** The newest block that survived every reorg after this one, if there was any. */
    public Uni<Optional<Long>> rewoundTo(long rewindSeq) {
        return Sql.of("select block from chain.rewind where chain_id = $1 and seq > $2 order by block limit 1")
                .with(chainId, rewindSeq)
                .first(client, row -> row.getLong(0));
    }

    /** Over whole blocks after one and through another, stopping once about {@code most} transfers have been seen. */
    public Uni<Senders> senders(long after, long through, int most) {
        return Sql.of("""
                select last, array(select distinct wallet from chain.transfer
                                   where chain_id = $1 and block > $2 and block <= last and outgoing and units > 0) wallets
                from coalesce((select block from chain.transfer where chain_id = $1 and block > $2 and block <= $3
                               order by block offset $4 limit 1), $3) last""")
                .with(chainId, after, through, most)
                .one(client, row -> new Senders(row.getLong("last"), Columns.addresses(row, "wallets")));
    }

    /** In the order of the agents. */
    public Uni<List<Trail>> of(List<Agent> agents) {
        List<Spans> spans = spans(agents);
        return Spans.bind(spans, STANDING).list(client, Function.identity()).map(rows -> {
            Map<Integer, List<Row>> byAgent =
                    rows.stream().collect(Collectors.groupingBy(row -> row.getInteger("agent")));
            return IntStream.range(0, spans.size())
                    .mapToObj(at -> trail(spans.get(at), byAgent.getOrDefault(at, List.of())))
                    .toList();
        });
    }

    /**
     * Each agent's events after its position, up to {@code limit} in all. If there are that many, the last list may be
     * cut short, and the agents after it have none. Otherwise there is a whole list for each agent.
     */
    public Uni<List<List<Trail.Event>>> events(List<Agent> agents, List<Long> after, int limit) {
        return Spans.bind(spans(agents), EVENTS)
                .with(after, limit)
                .list(client, Function.identity())
                .map(rows -> {
                    int reached = rows.size() < limit
                            ? agents.size()
                            : rows.get(limit - 1).getInteger("agent") + 1;
                    List<List<Trail.Event>> events = new ArrayList<>();
                    IntStream.range(0, reached).forEach(agent -> events.add(new ArrayList<>()));
                    rows.forEach(row -> events.get(row.getInteger("agent")).add(event(row)));
                    return events;
                });
    }

    /** For each of these transfers, the flow through {@code block}. A balance at that block less it is the one before. */
    public Uni<List<Flow>> flowsSince(Collection<Transfer> transfers, long block) {
        return Sql.of("""
                select w.wallet, t.position, t.micros
                from (select wallet, min(position) oldest, array_agg(position) wanted
                      from unnest($3::bytea[], $4::bigint[]) p(wallet, position) group by wallet) w
                cross join lateral (
                    select position, sum(case when counterparty = wallet then 0 when outgoing then -usd else usd end)
                                     over (order by position desc) micros
                    from chain.transfer
                    where chain_id = $1 and wallet = w.wallet and position >= oldest and block <= $2 and usd is not null) t
                where t.position = any(wanted) and abs(t.micros) < 4e18""")
                .with(chainId, block)
                .column(transfers, Transfer::wallet)
                .column(transfers, Transfer::position)
                .list(
                        client,
                        row -> new Flow(Sql.address(row, "wallet"), row.getLong("position"), row.getLong("micros")));
    }

    private List<Spans> spans(List<Agent> agents) {
        return agents.stream().map(agent -> Spans.of(agent, chainId)).toList();
    }

    private static Trail trail(Spans spans, List<Row> tracked) {
        boolean allTracked = tracked.size() == spans.wallets().size();
        @Nullable
        Instant since = tracked.stream()
                .map(row -> Sql.time(row, "covered_since"))
                .max(Comparator.naturalOrder())
                .filter(any -> allTracked)
                .orElse(null);
        return new Trail(
                allTracked && !spans.partial() && tracked.stream().allMatch(row -> row.getBoolean("complete")),
                since,
                digest(spans),
                tracked.stream().mapToLong(row -> row.getLong("revision")).sum(),
                tracked.stream().mapToLong(row -> row.getLong("newest")).max().orElse(-1),
                tracked.stream()
                        .map(row -> new Trail.Shown(
                                Sql.address(row, "wallet"), row.getLong("covered_from"), row.getLong("until")))
                        .toList());
    }

    private static long digest(Spans spans) {
        var bytes = ByteBuffer.allocate(36 * spans.spans().size());
        spans.spans().stream()
                .sorted(Comparator.comparing(Spans.Span::wallet).thenComparingLong(Spans.Span::since))
                .forEach(span ->
                        bytes.put(span.wallet().bytes()).putLong(span.since()).putLong(span.until()));
        return ByteBuffer.wrap(Hashes.sha256(bytes.array())).getLong();
    }

    private static Trail.Event event(Row row) {
        Transfer transfer = row.getValue("block") == null ? null : Payments.transfer(row);
        return new Trail.Event(
                row.getLong("position"), transfer == null ? Sql.time(row, "time") : transfer.time(), transfer);
    }
}
