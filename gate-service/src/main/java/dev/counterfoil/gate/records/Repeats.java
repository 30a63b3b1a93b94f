package dev.counterfoil.gate.records;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Worker;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * What was answered under each {@link RepeatKey}, kept for a day. The caller holds a lock that a concurrent repeat
 * would need too.
 */
@Startup
@Singleton
public class Repeats {
    private final Worker forgetting;

    Repeats(Pool pool, Vertx vertx) {
        forgetting = new Worker(vertx, "Forgetting old idempotency keys", Duration.ofMinutes(1), () -> Sql.of(
                        "delete from gate.idempotency where created_at < now() - interval '1 day'")
                .run(pool));
    }

    public Uni<Map<Bytes32, byte[]>> find(SqlClient transaction, Collection<Bytes32> keys) {
        Map<Bytes32, byte[]> found = new HashMap<>();
        return keys.isEmpty()
                ? Uni.createFrom().item(found)
                : Sql.of("select key, answer from gate.idempotency where key = any($1)")
                        .with(keys)
                        .list(transaction, row -> row)
                        .invoke(rows -> rows.forEach(row -> found.put(Sql.word(row, "key"), Sql.bytes(row, "answer"))))
                        .replaceWith(found);
    }

    public static Sql keeping(Map<Bytes32, byte[]> answers) {
        return Sql.of("""
                        insert into gate.idempotency (key, answer) select * from unnest($1::bytea[], $2::bytea[])
                        on conflict (key) do update set answer = excluded.answer, created_at = now()""")
                .column(answers.entrySet(), Map.Entry::getKey)
                .column(answers.entrySet(), Map.Entry::getValue);
    }

    @PreDestroy
    void stop() {
        forgetting.close();
    }
}
