package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.WATCH;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.devnet.Mined;
import dev.counterfoil.devnet.Wallet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;

/** Words for an agent with habits, and for what the Watch says of it. */
abstract class WatchStory extends WitnessStory {
    static final int USUAL = 10;

    Wallet buyer;
    Wallet seller;

    @BeforeEach
    void newBuyer() {
        world.need(WATCH);
        buyer = chain.wallet();
        seller = chain.wallet();
        chain.mint(buyer, usd("1000"));
    }

    void paysAsUsual() {
        for (int i = 0; i < USUAL; i++) {
            buyer.pays(seller, usd("1"));
        }
    }

    Mined isDrained() {
        return buyer.pays(chain.wallet(), usd("950"));
    }

    /** The enrolled agent "buyer", once so many of its payments have a score. */
    JsonNode scored(int payments) {
        return scored(operator(WATCH), "buyer", payments);
    }

    static JsonNode scored(Api asker, Object agent, int payments) {
        var report = new AtomicReference<JsonNode>();
        eventually(() -> {
            report.set(asker.get("/api/score?agent=" + agent).ok());
            assertThat(report.get().path("payments")).hasSize(payments);
        });
        return report.get();
    }

    static List<String> each(JsonNode list, String field) {
        List<String> values = new ArrayList<>();
        list.forEach(item -> values.add(item.path(field).asText()));
        return values;
    }

    /** The kinds of what the outbox holds for this test's operator. */
    List<String> alerts() {
        return world.postgres.sql(
                "select kind from request.alert where operator_id = ? and (kind = 'major_line' or kind like 'incident%')",
                operator.id());
    }

    /** The ids of this operator's records, which any new verdict would add to. */
    List<String> records() {
        return world.postgres.sql(
                "select id from ledger.watch_record where operator_id = ? order by id", operator.id());
    }

    void runs() {
        admin(WATCH).post("/api/score/run", "").ok();
    }
}
