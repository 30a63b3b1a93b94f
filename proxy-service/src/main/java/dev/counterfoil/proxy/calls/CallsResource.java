package dev.counterfoil.proxy.calls;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What an operator's agents have asked of the proxy. */
@Path("/api/proxy/calls")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Proxy")
public class CallsResource {
    private final CallReader calls;

    /** {@code outcome} is null for a call that was denied, is still open, or was cut off by a crash. */
    @RegisterForReflection
    public record RecordedCall(
            UUID id,
            Instant at,
            @JsonUnwrapped Call call,
            @Nullable Ending outcome) {}

    CallsResource(CallReader calls) {
        this.calls = calls;
    }

    @GET
    @Operation(summary = "List recorded calls with their outcomes, newest first (operator, auditor)")
    public Uni<Page<RecordedCall>> list(
            @Context RoutingContext http,
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR);
        int size = Page.limit(limit);
        return calls.newest(
                        operator,
                        agent == null || agent.isEmpty() ? null : Names.parse("agent", agent),
                        CallLog.before(cursor),
                        size + 1)
                .chain(found -> withOutcomes(operator, found))
                .map(found -> Page.of(found, size, RecordedCall::id));
    }

    @GET
    @Path("/{id}")
    @Operation(summary = "One recorded call; its id is in the answer's Counterfoil-Call header (operator, auditor)")
    public Uni<RecordedCall> show(@Context RoutingContext http, @RestPath String id) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR);
        return calls.one(operator, Params.required("id", id, UUID::fromString))
                .chain(found -> withOutcomes(operator, found))
                .map(found -> found.stream()
                        .findFirst()
                        .orElseThrow(() -> Code.NOT_FOUND.because("id: you have no such call")));
    }

    private Uni<List<RecordedCall>> withOutcomes(long operator, List<Envelope<Call>> found) {
        List<UUID> forwarded = found.stream()
                .filter(call -> call.content().decision() == Call.Decision.ALLOW)
                .map(Envelope::id)
                .toList();
        return calls.outcomes(operator, forwarded).map(outcomes -> found.stream()
                .map(call ->
                        new RecordedCall(call.id(), RecordIds.time(call.id()), call.content(), outcomes.get(call.id())))
                .toList());
    }
}
