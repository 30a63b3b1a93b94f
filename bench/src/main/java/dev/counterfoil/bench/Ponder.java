package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Ponder, on the project in {@code bench/ponder}, which {@code bench/run} installs. */
final class Ponder {
    private Ponder() {}

    /** Indexes the transfers, or else the two registries, into the schema {@code peer}. */
    static Child start(TestPostgres postgres, MockNode node, MadeUpChain chain, boolean transfers) {
        Path project = Product.home().resolve("bench/ponder");
        return Child.start(
                "ponder",
                Map.of(
                        "PONDER_TELEMETRY_DISABLED", "1",
                        "DATABASE_URL", postgres.superuserUrl(),
                        "NODE_URL", node.url(),
                        "WORKLOAD", transfers ? "transfers" : "registries",
                        "FIRST_BLOCK", Long.toString(transfers ? chain.opening() : 0),
                        "LAST_BLOCK", Long.toString(chain.lastBusy())),
                List.of(
                        "node",
                        project.resolve("node_modules/ponder/dist/esm/bin/ponder.js")
                                .toString(),
                        "--root=" + project,
                        "start",
                        "--schema=peer",
                        "--hostname=127.0.0.1",
                        "--port=" + Product.freePort()));
    }
}
