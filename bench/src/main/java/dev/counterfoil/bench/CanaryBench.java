package dev.counterfoil.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.testkit.postgres.TestPostgres;
import dev.counterfoil.testkit.rpc.RpcFront;
import java.util.Map;

/** Sweeps of many canaries on the local chain. It stops unless each sweep fires exactly those that were touched. */
final class CanaryBench {
    private static final int SWEEPS = 4;
    private static final int TOUCHED_BETWEEN_SWEEPS = 50;

    private CanaryBench() {}

    static String run(int size) {
        try (Devnet chain = Devnet.start();
                RpcFront node = RpcFront.before(chain.url());
                TestPostgres postgres = Rig.durablePostgres();
                Service service = Service.start(
                        "canary-service",
                        postgres.url(ServiceRole.CANARY),
                        node.url().toString(),
                        Map.of("COUNTERFOIL_CANARY_INTERVAL", "PT1H"))) {
            Client admin = service.awaitReady().as(postgres.adminToken());
            admin.post("/api/canary/run", Map.of()).json();
            plant(postgres, size, chain.blocks().mine(100));
            var table = new StringBuilder(
                    "| Sweep | Canaries | Seconds | Calls | HTTP requests |\n|--:|--:|--:|--:|--:|\n");
            for (int sweep = 1; sweep <= SWEEPS; sweep++) {
                for (int i = 0; i < TOUCHED_BETWEEN_SWEEPS; i++) {
                    chain.mint(address(1 + i * SWEEPS + sweep), Usd.parse("1"));
                }
                node.resetCounts();
                long began = System.nanoTime();
                admin.post("/api/canary/run", Map.of()).json();
                double seconds = (System.nanoTime() - began) / 1e9;
                String fires = postgres.sql("select count(*) from ledger.canary_record where tag = 'fire'")
                        .get(0);
                if (Integer.parseInt(fires) != sweep * TOUCHED_BETWEEN_SWEEPS) {
                    throw new IllegalStateException(fires + " fires after sweep " + sweep);
                }
                table.append("| %d | %,d | %.1f | %,d | %,d |\n"
                        .formatted(sweep, size, seconds, node.calls(), node.requests()));
            }
            return table.toString();
        }
    }

    private static Address address(int number) {
        return Bytes32.of(Hashes.sha256(Integer.toString(number).getBytes(UTF_8)))
                .address();
    }

    /** As registering would store them, for addresses that the chain has never seen. */
    private static void plant(TestPostgres postgres, int size, long block) {
        postgres.sql("""
                with plants as (
                    insert into canary.plant (id, operator_id, kind, label, address, planted_at)
                    select gen_random_uuid(), ?, 'bait_key', 'bench', substr(sha256(n::text::bytea), 13), now() from generate_series(1, ?) n
                    returning id)
                insert into canary.watch select id, ?, ?, 0, 0, null, ?, now() from plants""", postgres.operator("bench").id(), size, Devnet.CHAIN_ID, block, block);
    }
}
