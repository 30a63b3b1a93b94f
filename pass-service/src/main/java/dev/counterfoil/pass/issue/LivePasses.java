package dev.counterfoil.pass.issue;

import dev.counterfoil.core.pass.Ground;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.index.Columns;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads the Passes that have not expired. Nothing here is cached or filtered for a caller. */
@Singleton
public class LivePasses {
    private static final Ground KEY_WITHDRAWN = new Ground(Ground.Reason.KEY_WITHDRAWN, "Its key was withdrawn.");

    private final Pool pool;

    LivePasses(Pool pool) {
        this.pool = pool;
    }

    /** By {@link Subject#key}, newest first. */
    public Uni<Map<String, List<LivePass>>> of(List<String> subjects) {
        return Sql.of("""
                        select i.*, k.withdrawn_at from unnest($1::text[]) wanted
                        cross join lateral (select * from pass.issued where subject = wanted order by serial desc offset 0) i
                        left join pass.key k using (kid)
                        where expires_at > $2 order by serial desc""").with(subjects, Instant.now()).list(pool, row -> row).map(rows -> rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.getString("subject"), Collectors.mapping(LivePasses::read, Collectors.toList()))));
    }

    private static LivePass read(Row row) {
        var jws = new Jws(row.getString("jws"));
        boolean listed = row.getValue("revoked_at") != null;
        LivePass.Revocation revocation = null;
        if (listed) {
            var ground = new Ground(Columns.constant(row, "reason", Ground.Reason.class), row.getString("detail"));
            revocation = new LivePass.Revocation(Sql.time(row, "revoked_at"), ground);
        } else if (row.getValue("withdrawn_at") != null) {
            revocation = new LivePass.Revocation(Sql.time(row, "withdrawn_at"), KEY_WITHDRAWN);
        }
        return new LivePass(jws.unchecked(Pass.class), jws, revocation, listed);
    }
}
