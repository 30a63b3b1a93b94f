package dev.counterfoil.canary.fires;

import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads fires and noise back from their records, newest first. */
@Singleton
public class FireLog {
    public static final String FIRE = "fire";
    public static final String NOISE = "noise";

    private static final UUID AFTER_ALL = new UUID(Long.MAX_VALUE, 0);

    private final Pool pool;

    FireLog(Pool pool) {
        this.pool = pool;
    }

    /** Of all the operator's canaries, unless one is named. */
    public Uni<List<Fire>> read(long operator, @Nullable UUID canary, String tag, @Nullable UUID before, int limit) {
        Sql query = Sql.of("select body from ledger.canary_record where operator_id = $1 and tag = $2 and id < $3"
                        + (canary == null ? "" : " and subject = $5") + " order by id desc limit $4")
                .with(operator, tag, Objects.requireNonNullElse(before, AFTER_ALL), limit);
        return (canary == null ? query : query.with(Fire.subject(canary))).list(pool, FireLog::fire);
    }

    /** The fire that an off-chain sighting is part of, if it became one. */
    public Uni<Optional<Fire>> holding(UUID canary, String key) {
        return Sql.of("""
                        select body from ledger.canary_record
                        where id = (select record_id from canary.seen where plant_id = $1 and chain_id = $2 and key = $3)""").with(canary, Touch.OFF_CHAIN, key).first(pool, FireLog::fire);
    }

    private static Fire fire(Row row) {
        return Envelope.read(Sql.bytes(row, "body"), Fire.class).content();
    }
}
