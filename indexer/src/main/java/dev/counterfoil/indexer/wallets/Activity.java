package dev.counterfoil.indexer.wallets;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.store.Commit;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a scan found of tracked wallets, ready to be stored. */
public final class Activity {
    private static final String TRANSFERS = """
            insert into chain.transfer as t
                (chain_id, block, log_index, time, tx_hash, wallet, outgoing, counterparty, token, units, usd, nonce, exclusion, seq)
            select $1, unnest($2::bigint[]), unnest($3::int[]), to_timestamp(unnest($4::bigint[])), unnest($5::bytea[]),
                unnest($6::bytea[]), unnest($7::boolean[]), unnest($8::bytea[]), unnest($9::bytea[]), unnest($10::numeric[]),
                unnest($11::bigint[]), unnest($12::bytea[]), unnest($13::text[]), unnest($14::bigint[])
            """;

    /** A row that another scope stored is kept, and only gains its place in the feed. */
    private static final String AMONG_OTHERS = TRANSFERS + """
            on conflict (chain_id, wallet, position) do update set seq = excluded.seq
            where t.seq is null and excluded.seq is not null""";

    private static final String CORRECTIONS = """
            update chain.transfer t set nonce = coalesce(seen.nonce, t.nonce), exclusion = seen.exclusion
            from unnest($2::bytea[], $3::bigint[], $4::bytea[], $5::text[]) seen(wallet, position, nonce, exclusion)
            where t.chain_id = $1 and t.wallet = seen.wallet and t.position = seen.position
              and (t.nonce, t.exclusion) is distinct from (seen.nonce, seen.exclusion)""";

    private static final String APPROVALS = """
            insert into chain.approval
                (chain_id, block, log_index, time, tx_hash, wallet, token, spender, via, units, expiration)
            select $1, * from unnest($2::bigint[], $3::int[], $4::timestamptz[], $5::bytea[], $6::bytea[], $7::bytea[],
                                     $8::bytea[], $9::text[], $10::numeric[], $11::bigint[])
            on conflict do nothing""";

    private final List<Movement> movements;
    private final List<Allowance> allowances;

    Activity(List<Movement> movements, List<Allowance> allowances) {
        this.movements = movements.stream()
                .sorted(Comparator.comparing(Movement::log, Log.CHAIN_ORDER))
                .toList();
        this.allowances = allowances;
    }

    List<Movement> movements() {
        return movements;
    }

    List<Allowance> allowances() {
        return allowances;
    }

    public Activity from(long block) {
        return where(log -> log.block() >= block);
    }

    public Activity upTo(long block) {
        return where(log -> log.block() <= block);
    }

    private Activity where(Predicate<Log> kept) {
        return new Activity(
                movements.stream().filter(each -> kept.test(each.log())).toList(),
                allowances.stream().filter(each -> kept.test(each.log())).toList());
    }

    public List<Log> logs() {
        return Stream.concat(
                        movements.stream().map(Movement::log),
                        allowances.stream().map(Allowance::log))
                .toList();
    }

    /** The wallets that have transfers or approvals here. */
    public Set<Address> wallets() {
        return Stream.concat(
                        movements.stream().map(Movement::wallet),
                        allowances.stream().map(Allowance::wallet))
                .collect(Collectors.toSet());
    }

    /** Gives stored transfers the nonce and the exclusion that this reading shows, which a lost log had hidden. */
    public void correct(Commit commit) {
        commit.run(commit.sql(CORRECTIONS)
                .column(movements, Movement::wallet)
                .column(movements, each -> each.log().position())
                .column(movements, Movement::nonce)
                .column(movements, Movement::exclusion));
    }

    /** Stores it. The headers must already know every log's time, since a transaction is no place to wait for a node. */
    public void store(Commit commit, Headers headers, Party party) {
        if (!movements.isEmpty()) {
            storeTransfers(commit, headers, party);
        }
        if (!allowances.isEmpty()) {
            commit.run(commit.sql(APPROVALS)
                    .column(allowances, each -> each.log().block())
                    .column(allowances, each -> (int) each.log().index())
                    .column(allowances, each -> headers.timeOf(each.log()))
                    .column(allowances, each -> each.log().txHash())
                    .column(allowances, Allowance::wallet)
                    .column(allowances, Allowance::token)
                    .column(allowances, Allowance::spender)
                    .column(allowances, Allowance::via)
                    .column(allowances, Allowance::units)
                    .column(allowances, Allowance::expiration));
        }
    }

    private void storeTransfers(Commit commit, Headers headers, Party party) {
        Set<Movement> outflows = Collections.newSetFromMap(new IdentityHashMap<>());
        movements.stream().filter(each -> each.feeds(party)).forEach(outflows::add);
        var nextSeq = new AtomicLong();
        if (!outflows.isEmpty()) {
            commit.signal(Topics.OUTFLOWS);
            nextSeq.set(commit.takeSeqs(outflows.size()));
        }
        boolean others = commit.holdsAny(
                "transfer",
                movements.get(0).log().block(),
                movements.get(movements.size() - 1).log().block());
        commit.run(commit.sql(others ? AMONG_OTHERS : TRANSFERS)
                .column(movements, each -> each.log().block())
                .column(movements, each -> (int) each.log().index())
                .column(movements, each -> headers.timeOf(each.log()).getEpochSecond())
                .column(movements, each -> each.log().txHash())
                .column(movements, Movement::wallet)
                .column(movements, Movement::outgoing)
                .column(movements, Movement::counterparty)
                .column(movements, each -> each.token().address())
                .column(movements, Movement::units)
                .column(movements, Movement::usd)
                .column(movements, Movement::nonce)
                .column(movements, Movement::exclusion)
                .column(movements, each -> outflows.contains(each) ? nextSeq.getAndIncrement() : null));
    }
}
