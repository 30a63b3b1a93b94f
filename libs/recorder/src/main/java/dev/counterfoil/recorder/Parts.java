package dev.counterfoil.recorder;

import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the parts that stored records cite. */
public final class Parts {
    private Parts() {}

    /** By citation. The citation is computed from the stored body, so an altered part is simply not found. */
    public static Uni<Map<String, Part>> load(SqlClient client, Collection<String> citations) {
        return Sql.of("select body from ledger.part where digest = any($1)")
                .column(citations, citation -> Base64.getDecoder().decode(citation))
                .list(client, row -> new Part(Sql.bytes(row, "body")))
                .map(parts -> parts.stream().collect(Collectors.toMap(Part::citation, Function.identity())));
    }
}
