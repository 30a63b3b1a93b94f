package dev.counterfoil.indexer.api;

import dev.counterfoil.index.Lookup;
import dev.counterfoil.indexer.registry.EventTable;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The registries' events exactly as they were emitted. Elsewhere their strings are cleaned and cut to a length. */
@Path("/api/index/events")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class EventsResource {
    /** What the indexer added, and the contract did not emit. */
    private static final Set<String> DERIVED = Set.of("serial", "name", "uri_hash");

    private final Lookup lookup;
    private final Pool pool;

    /**
     * One event.
     *
     * @param fields by column: numbers in decimal and all else in hex, so a stranger's string is never text here
     */
    @RegisterForReflection
    public record StoredEvent(String table, Map<String, String> fields) {}

    EventsResource(Lookup lookup, Pool pool) {
        this.lookup = lookup;
        this.pool = pool;
    }

    @GET
    @Path("{block}/{log_index}")
    @Operation(summary = "One event of the three registries, byte for byte")
    public Uni<StoredEvent> one(
            @RestPath String block, @RestPath("log_index") String logIndex, @RestQuery @Nullable String chain) {
        long chainId = lookup.chain(chain).id();
        long number = Params.required("block", block, Long::valueOf);
        int index = Params.required("log_index", logIndex, Integer::valueOf);
        return Multi.createFrom()
                .iterable(EventTable.allTables())
                .onItem()
                .transformToUniAndConcatenate(table -> Sql.of("select * from chain." + table
                                + " where chain_id = $1 and block = $2 and log_index = $3")
                        .with(chainId, number, index)
                        .first(pool, row -> new StoredEvent(table, fields(row))))
                .filter(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toUni()
                .onItem()
                .ifNull()
                .failWith(() ->
                        Code.NOT_FOUND.because("no event of the registries is stored at that block and log index"));
    }

    private static Map<String, String> fields(Row row) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (int i = 0; i < row.size(); i++) {
            Object value = row.getDelegate().getValue(i);
            if (value != null && !DERIVED.contains(row.getColumnName(i))) {
                fields.put(
                        row.getColumnName(i),
                        value instanceof Buffer bytes
                                ? "0x" + HexFormat.of().formatHex(bytes.getBytes())
                                : value.toString());
            }
        }
        return fields;
    }
}
