package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;

import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.postgres.TestPostgres;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.time.Duration;
import java.util.Map;

/** One Postgres and one chain for all the tests. The chain has 200 days behind it, in blocks at no even pace. */
public class World implements QuarkusTestResourceLifecycleManager {
    static final int QUOTA = 20;

    static TestPostgres postgres;
    static Devnet chain;

    @Override
    public Map<String, String> start() {
        postgres = TestPostgres.start();
        chain = Devnet.startAgo(Duration.ofDays(200));
        Wallet veteran = chain.wallet("veteran");
        chain.mint(veteran, usd("1000"));
        chain.register(veteran, "The Veteran");
        veteran.pays(chain.wallet("200 days ago"), usd("1"));
        chain.blocks().advance(Duration.ofDays(100));
        veteran.pays(chain.wallet("100 days ago"), usd("2"));
        chain.blocks().mine(400);
        chain.blocks().advance(Duration.ofDays(90));
        veteran.pays(chain.wallet("10 days ago"), usd("3"));
        chain.blocks().mine(200);
        chain.blocks().catchUp();
        return Map.of(
                "counterfoil.database.url",
                postgres.url(ServiceRole.INDEXER),
                "counterfoil.rpc",
                chain.url().toString(),
                "counterfoil.outbound.reach",
                "loopback",
                "counterfoil.outbound.gap",
                "PT0.02S",
                "counterfoil.index.poll-interval",
                "40ms",
                "counterfoil.index.max-asked",
                Integer.toString(QUOTA),
                "counterfoil.anonymous.rate",
                "10000",
                "quarkus.http.test-port",
                "0");
    }

    @Override
    public void stop() {
        chain.close();
        postgres.close();
    }
}
