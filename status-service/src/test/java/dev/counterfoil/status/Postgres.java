package dev.counterfoil.status;

import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.testkit.postgres.TestPostgres;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.util.HashMap;
import java.util.Map;

/** One Postgres for the module's tests, given to each that has a field for it. */
public class Postgres implements QuarkusTestResourceLifecycleManager {
    private TestPostgres postgres;

    @Override
    public Map<String, String> start() {
        postgres = TestPostgres.start();
        var config = new HashMap<>(postgres.config(ServiceRole.STATUS));
        config.put("quarkus.http.test-port", "0");
        config.put("counterfoil.anonymous.rate", "100000");
        return config;
    }

    @Override
    public void inject(TestInjector injector) {
        injector.injectIntoFields(postgres, new TestInjector.MatchesType(TestPostgres.class));
    }

    @Override
    public void stop() {
        postgres.close();
    }
}
