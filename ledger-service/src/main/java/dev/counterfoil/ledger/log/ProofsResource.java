package dev.counterfoil.ledger.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Part;
import dev.counterfoil.recorder.Parts;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Proofs, for those who would rather not work them out from tiles. */
@Path("/api/log")
@Tag(name = "Ledger")
public class ProofsResource {
    private static final Duration TO_BE_LOGGED = Duration.ofSeconds(2);
    private static final Duration GLANCE = Duration.ofMillis(50);

    /**
     * An operator's record is its own to read, its auditors', and that of the agent it is about. Any other is for
     * whoever has its id, except an admin's edit.
     */
    private static final String READABLE = """
            select body from ledger.record
            where id = $1 and case
                when operator_id is null then subject <> '' or $4
                else operator_id = $2 and ($3::text is null or subject = $3 or subject like '%:enrolled:' || $3) end""";

    private final Pool pool;
    private final Published log;

    /** Hashes in base64, as RFC 9162 orders them. */
    @RegisterForReflection
    public record ConsistencyProof(List<String> proof) {}

    /** What a record cites, in base64 and in its order. */
    @RegisterForReflection
    public record CitedParts(List<String> parts) {}

    ProofsResource(Pool pool, Published log) {
        this.pool = pool;
        this.log = log;
    }

    @GET
    @Path("receipt/{id}")
    @Operation(summary = "A C2SP tlog-proof for a record that you may read; its `extra` is the record")
    @APIResponse(responseCode = "200", description = "The receipt")
    @APIResponse(responseCode = "202", description = "The record was not in the log after two seconds")
    public Response receipt(@Context RoutingContext http, @RestPath String id) throws InterruptedException {
        UUID recordId = Params.required("id", id, UUID::fromString);
        byte[] record = readable(Caller.of(http), recordId);
        // A receipt is usually asked for right after its answer, a moment before the next checkpoint.
        Instant deadline = RecordIds.time(recordId).plus(TO_BE_LOGGED);
        Optional<Receipt> receipt = log.receipt(recordId, record);
        while (receipt.isEmpty() && Instant.now().isBefore(deadline)) {
            Thread.sleep(GLANCE.toMillis());
            receipt = log.receipt(recordId, record);
        }
        return Response.ok(
                        receipt.orElseThrow(() ->
                                        Code.NOT_INDEXED_YET.because("the record is not in the log yet; ask again"))
                                .text(),
                        LogResource.TEXT)
                .build();
    }

    @GET
    @Path("parts/{id}")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "The shared parts that a record cites by digest, such as a check's facts and policy")
    public CitedParts parts(@Context RoutingContext http, @RestPath String id) {
        if (Caller.of(http).is(Role.AGENT)) {
            throw Code.FORBIDDEN.because(
                    "a policy may hold other agents' terms, so its parts are for the operator and auditors");
        }
        byte[] record = readable(Caller.of(http), Params.required("id", id, UUID::fromString));
        List<String> citations = Envelope.read(record, JsonNode.class).parts();
        Map<String, Part> parts = Session.await(Parts.load(pool, citations));
        return new CitedParts(citations.stream()
                .map(citation -> Base64s.encode(Objects.requireNonNull(parts.get(citation), "a cited part is missing")
                        .body()))
                .toList());
    }

    @GET
    @Path("consistency")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "Proof that the tree of size `to` (the newest, if left out) extends that of size `from`")
    public ConsistencyProof consistency(@RestQuery @Nullable String from, @RestQuery @Nullable String to) {
        List<byte[]> proof =
                log.consistency(Params.required("from", from, Long::valueOf), Params.optional("to", to, Long::valueOf));
        return new ConsistencyProof(proof.stream().map(Base64s::encode).toList());
    }

    private byte[] readable(Caller caller, UUID id) {
        return Session.await(Sql.of(READABLE)
                        .with(id, caller.operatorId(), Objects.toString(caller.agentId(), null), caller.is(Role.ADMIN))
                        .first(pool, row -> Sql.bytes(row, "body")))
                .orElseThrow(() -> Code.NOT_FOUND.because("id: you have no such record, or it has been archived"));
    }
}
