package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.util.Locale;
import java.util.Map;

/** A newly started Watch scores made-up histories that were put straight into the index's tables. */
final class WatchBench {
    private static final int USUAL_PAYMENTS = 100;
    private static final int BLOCKS = 100;

    /** The first agent makes {@code busiest} payments, and each of the others a hundred, all over 180 days. */
    private static final String PAYMENTS = """
            insert into chain.transfer (chain_id, block, log_index, time, outgoing, wallet, counterparty, token, usd, units, tx_hash)
            select 31337, 1 + nth * ? / n, nth, now() - interval '180 days' * (1 - (nth + jitter) / n), true, address,
                   substring(sha256((agent_id || case when dice < 0.05 then ' new ' || nth
                                                      else ' usual ' || floor(dice * 10) end)::bytea) for 20),
                   decode(?, 'hex'), usd, usd, sha256((agent_id || ' ' || nth)::bytea)
            from (select *, case when dice < 0.0002 then 1e9 else round(1e4 * power(500, size)) end usd
                  from (select agent_id, address, n, nth, random() jitter, random() dice, random() size
                        from (select setseed(0.5)) seeded,
                             (select *, case agent_id when 1 then ? else ? end n from gate.wallet order by id) w,
                             generate_series(0, n - 1) nth) drawn) priced
            order by 4""";

    private final TestPostgres postgres;

    WatchBench(TestPostgres postgres) {
        this.postgres = postgres;
    }

    static String run(int payments) {
        var table = new StringBuilder("""
                | Payments | Agents | The busiest has | Seconds | Payments a second | Lines | Incidents | Bytes a score | Idle sweep, s | A page, ms |
                |---|---|---|---|---|---|---|---|---|---|
                """);
        for (int busiest : new int[] {USUAL_PAYMENTS, payments / 10}) {
            try (var postgres = Rig.durablePostgres();
                    var chain = Devnet.start()) {

                table.append(new WatchBench(postgres).measure(chain, payments, busiest));
            }
        }
        return table.toString();
    }

    private String measure(Devnet chain, int payments, int busiest) {
        var operator = postgres.operator("bench");
        int agents = 1 + (payments - busiest) / USUAL_PAYMENTS;
        System.err.println("loading the payments of " + agents + " agents");
        load(chain, operator.id(), agents, busiest);
        long loaded = number("select count(*) from chain.transfer");
        var settings = Map.of("JDK_JAVA_OPTIONS", "-XX:+UseParallelGC -Xmx512m");
        try (var watch = Service.start(
                "watch-service", postgres.url(ServiceRole.WATCH), chain.url().toString(), settings)) {
            Client admin = watch.awaitReady().as(postgres.adminToken());
            double seconds = seconds(() -> {
                // Without a cursor the Watch sees no index, so none of its work comes before the clock starts.
                openIndex(chain);
                admin.post("/api/score/run", Map.of()).json();
            });
            double idle = seconds(() -> admin.post("/api/score/run", Map.of()).json());
            requireEachScoredOnce(loaded);
            Runnable page =
                    () -> watch.as(operator.token()).get("/api/score?agent=a1").json();
            page.run();
            return String.format(
                    Locale.ROOT,
                    "| %,d | %,d | %,d | %.1f | %,.0f | %,d | %,d | %d | %.1f | %.0f |%n",
                    loaded,
                    agents,
                    busiest,
                    seconds,
                    loaded / seconds,
                    number("select count(*) from watch.line"),
                    number("select count(*) from watch.incident"),
                    storedBytes() / loaded,
                    idle,
                    1000 * seconds(page));
        }
    }

    void load(Devnet chain, long operatorId, int agents, int busiest) {
        chain.blocks().mine(BLOCKS);
        postgres.sql(
                "insert into gate.agent (operator_id, name) select ?, 'a' || n from generate_series(1, ?) n",
                operatorId,
                agents);
        postgres.sql("""
                insert into gate.wallet (operator_id, agent_id, address)
                select operator_id, id, substring(sha256(name::bytea) for 20) from gate.agent order by id""");
        postgres.sql("""
                insert into chain.scan (id, chain_id, scope, from_block, covered_since, complete, confirmed_from)
                values (1, 31337, 'enrolled', 0, 'epoch', true, 0)""");
        postgres.sql(
                "insert into chain.tracked (chain_id, scan_id, scope, wallet) select 31337, 1, 'enrolled', address from gate.wallet");
        postgres.sql(PAYMENTS, BLOCKS, Devnet.USDC.hex().substring(2), busiest, USUAL_PAYMENTS);
        postgres.sql("vacuum analyze");
        postgres.sql("checkpoint");
    }

    private void openIndex(Devnet chain) {
        String hash = chain.rpc()
                .call("eth_getBlockByNumber", "0x" + Integer.toHexString(BLOCKS), false)
                .required("hash")
                .asText();
        postgres.sql("""
                        insert into chain.cursor (chain_id, block, block_hash, block_time, head, fresh_at, final_time, began,
                            confirmed_to, registry_from, registry_confirmed_from, history_days, sources)
                        select 31337, b, decode(?, 'hex'), now(), b, now(), now(), b, b, b, b, 30, '' from cast(? as bigint) b""", hash.substring(2), BLOCKS);
    }

    private void requireEachScoredOnce(long payments) {
        long rows = number("select count(*) from watch.score");
        long matched = number(
                "select count(*) from watch.standing_score join chain.transfer using (wallet, position, tx_hash)");
        long recorded = number("""
                select coalesce(sum(json_array_length(convert_from(body, 'utf8')::json #> '{content, payments}')), 0)
                from ledger.watch_record where kind = 'watch.scores'""");
        if (rows != payments || matched != payments || recorded != payments) {
            throw new IllegalStateException("%d payments have %d scores, of which %d match and %d are in records"
                    .formatted(payments, rows, matched, recorded));
        }
    }

    private long storedBytes() {
        return number("""
                select sum(pg_total_relation_size(oid)) from pg_class
                where relkind = 'r' and relnamespace in ('watch'::regnamespace, 'ledger'::regnamespace)""");
    }

    private long number(String sql) {
        return Long.parseLong(postgres.sql(sql).get(0));
    }

    private static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }
}
