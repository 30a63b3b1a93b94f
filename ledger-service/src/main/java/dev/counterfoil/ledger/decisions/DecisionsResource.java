package dev.counterfoil.ledger.decisions;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.decision.AdmissionRules;
import dev.counterfoil.core.decision.Closing;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Session;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The decision gate: commit, admit, close. */
@Path("/api/decisions")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Decisions")
public class DecisionsResource {
    private final Pool pool;
    private final Clerk clerk;

    DecisionsResource(Pool pool, Clerk clerk) {
        this.pool = pool;
        this.clerk = clerk;
    }

    @POST
    @Operation(
            summary = "Commit a decision before its action (operator, agent key)",
            description =
                    "An agent key writes to its agent's chain. An operator writes to that of `agent`, or to its own.")
    public Uni<Committed> commit(@Context RoutingContext http, @RestQuery @Nullable String agent, Decision decision) {
        return clerk.commit(request(http, decision, Role.OPERATOR, Role.AGENT), agent, decision);
    }

    @POST
    @Path("{entry_hash}/admit")
    @Operation(
            summary =
                    "Hold a proposed action against the committed claim; a PASS and a REFUSE are both 200, and signed")
    public Uni<Admitted> admit(@Context RoutingContext http, @RestPath("entry_hash") String hash, Proposal proposal) {
        return clerk.admit(request(http, proposal, Role.OPERATOR, Role.AGENT), hash(hash), proposal);
    }

    @POST
    @Path("{entry_hash}/outcome")
    @Operation(summary = "Append what came of a SEND; later, that its claim was broken or walked back")
    public Uni<Committed> close(@Context RoutingContext http, @RestPath("entry_hash") String hash, Closing closing) {
        return clerk.close(request(http, closing, Role.OPERATOR, Role.AGENT), hash(hash), closing);
    }

    @GET
    @Path("export")
    @Produces(MediaType.WILDCARD)
    @Operation(
            summary = "One chain as JSON Lines: that of `agent`, else the caller's own (operator, auditor, agent key)")
    public Response export(@Context RoutingContext http, @RestQuery @Nullable String agent) {
        Caller caller = Caller.of(http).require(Role.OPERATOR, Role.AUDITOR, Role.AGENT);
        Author author = Session.await(Author.of(pool, caller, agent));
        StreamingOutput lines = out -> Chains.export(pool, author, out);
        return Response.ok(lines, "application/jsonl").build();
    }

    @GET
    @Path("rules")
    @Operation(summary = "The operator's admission rules (operator, auditor)")
    public Uni<AdmissionRules> rules(@Context RoutingContext http) {
        return Rulebook.of(pool, Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR));
    }

    @PUT
    @Path("rules")
    @Operation(
            summary =
                    "Set the band from which actions must be admitted, agents' authorities, and vouched inputs and facts (operator)")
    public Uni<RulesVersion> putRules(@Context RoutingContext http, AdmissionRules rules) {
        return clerk.putRules(request(http, rules, Role.OPERATOR), rules);
    }

    private static Clerk.Request request(RoutingContext http, Object body, Role... allowed) {
        Caller caller = Caller.of(http).require(allowed);
        String key = http.request().getHeader("Idempotency-Key");
        List<Object> scope = List.of(
                String.valueOf(caller.tokenId()),
                http.request().uri(),
                String.valueOf(key),
                Json.required(body, "body"));
        return new Clerk.Request(caller, key == null ? null : Bytes32.of(Hashes.sha256(Json.write(scope))));
    }

    private static String hash(String text) {
        if (!text.matches("[0-9a-f]{64}")) {
            throw new InvalidInput("expected the 64 lower-case hex digits that the commit gave").in("entry_hash");
        }
        return text;
    }
}
