package dev.counterfoil.gate.check;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Times;
import dev.counterfoil.gate.agents.ChainChoice;
import dev.counterfoil.gate.agents.OwnAgents;
import dev.counterfoil.gate.records.RepeatKey;
import dev.counterfoil.index.Agent;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.access.Enforcers;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Asks the Gate, and reads what it has answered. */
@Path("/api/gate")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Gate")
@RegisterForReflection(targets = Answer.class)
public class ChecksResource {
    private static final UUID AFTER_ALL = new UUID(Long.MAX_VALUE, 0);

    private final Gate gate;
    private final CheckStore store;
    private final OwnAgents agents;
    private final ChainChoice chains;
    private final Enforcers enforcers;

    /** {@code from} is included and {@code to} is not. */
    public record Search(
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String chain,
            @RestQuery("tx_hash") @Nullable String txHash,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        CheckStore.Filter filter(long operator, @Nullable Agent of) {
            Instant start = Params.optional("from", from, Times::parse);
            Instant end = Params.optional("to", to, Times::parse);
            UUID last = Params.optional("cursor", cursor, UUID::fromString);
            return new CheckStore.Filter(
                    operator,
                    of,
                    Params.optional("tx_hash", txHash, Bytes32::parse),
                    RecordIds.first(Objects.requireNonNullElse(start, Instant.EPOCH)),
                    Objects.requireNonNullElse(last, end == null ? AFTER_ALL : RecordIds.first(end)));
        }
    }

    ChecksResource(Gate gate, CheckStore store, OwnAgents agents, ChainChoice chains, Enforcers enforcers) {
        this.enforcers = enforcers;
        this.gate = gate;
        this.store = store;
        this.agents = agents;
        this.chains = chains;
    }

    @POST
    @Path("/check")
    @Operation(
            summary = "Can this agent pay this address, now, this much?",
            description =
                    "The answer is recorded before it is given. Unless it blocks or is a dry run, it holds the amount"
                            + " against the policy's budgets. An Idempotency-Key header makes the request safe to repeat for 10 minutes.")
    @APIResponseSchema(Answer.class)
    public Uni<byte[]> check(@Context RoutingContext http, CheckRequest request) {
        Uni<Answer> answer = request.signing() == null
                ? gate.check(Caller.of(http), request, RepeatKey.of(http, request))
                : enforcers
                        .require(http, "signing")
                        .chain(() -> gate.check(Caller.of(http).require(Role.AGENT), request, null));
        // As bytes, the answer leaves in one write and skips the stream that Quarkus would serialise it through.
        return answer.map(Json::write);
    }

    @GET
    @Path("/checks")
    @Operation(
            summary =
                    "List recorded answers, newest first; `tx_hash` finds those whose holds it settled (operator, auditor, agent key)")
    public Uni<Page<Answer>> list(@Context RoutingContext http, @BeanParam Search search) {
        Caller caller = Caller.of(http);
        long operator = caller.operatorAs(Role.OPERATOR, Role.AUDITOR, Role.AGENT);
        int size = Page.limit(search.limit());
        String reference = Params.optional("agent", search.agent(), text -> text);
        Uni<CheckStore.Filter> filter = reference == null && caller.agentId() == null
                ? Uni.createFrom().item(search.filter(operator, null))
                : agents.resolve(
                                caller,
                                chains.network(search.chain(), null).profile().id(),
                                reference)
                        .map(agent -> search.filter(operator, agent));
        return filter.chain(wanted -> store.list(wanted, size + 1)).map(answers -> Page.of(answers, size, Answer::id));
    }

    @GET
    @Path("/checks/{id}")
    @Operation(summary = "A recorded answer, exactly as it was given")
    public Uni<Answer> show(@Context RoutingContext http, @RestPath String id) {
        return store.find(Caller.of(http), Params.required("id", id, UUID::fromString));
    }
}
