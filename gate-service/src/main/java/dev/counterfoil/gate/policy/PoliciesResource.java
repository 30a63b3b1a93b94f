package dev.counterfoil.gate.policy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.policy.BuiltInPolicies;
import dev.counterfoil.core.policy.PolicyDocument;
import dev.counterfoil.core.policy.PolicyVersion;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.records.Edit;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Stores and shows policies. */
@Path("/api/gate/policies")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Policies")
public class PoliciesResource {
    private static final int DEEPEST = 8;

    private final Pool pool;
    private final Edits edits;

    /**
     * One version of a policy.
     *
     * @param shadowReport only in the answer to the PUT that leaves shadow
     */
    public record PolicyView(
            String name,
            int version,
            boolean builtIn,
            @JsonProperty("extends") String parent,
            boolean shadow,
            List<JsonNode> constraints,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            ShadowReport shadowReport) {
        static PolicyView of(PolicyVersion policy, @Nullable ShadowReport report) {
            PolicyDocument document = policy.document();
            boolean builtIn = BuiltInPolicies.named(policy.name()).isPresent();
            return new PolicyView(
                    policy.name(),
                    policy.version(),
                    builtIn,
                    document.parent(),
                    document.shadow(),
                    document.constraints(),
                    report);
        }
    }

    PoliciesResource(Pool pool, Edits edits) {
        this.pool = pool;
        this.edits = edits;
    }

    @GET
    @Operation(summary = "List the built-in policies and your own")
    public Uni<Page<PolicyView>> list(
            @Context RoutingContext http, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        int size = Page.limit(limit);
        String after = Params.optional("cursor", cursor, text -> Names.parse("name", text));
        return PolicyStore.list(pool, readableBy(http), Objects.requireNonNullElse(after, ""), size + 1)
                .map(policies ->
                        Page.of(policies, size, PolicyVersion::name).map(policy -> PolicyView.of(policy, null)));
    }

    @GET
    @Path("/{name}")
    @Operation(summary = "Show a policy's newest version, or an earlier one")
    public Uni<PolicyView> show(
            @Context RoutingContext http, @RestPath String name, @RestQuery @Nullable String version) {
        String known = Names.parse("name", name);
        return PolicyStore.find(pool, readableBy(http), known, Params.optional("version", version, Integer::valueOf))
                .map(found -> PolicyView.of(found.orElseThrow(() -> Policies.unknown(known)), null));
    }

    @GET
    @Path("/{name}/shadow")
    @Operation(summary = "What the policy would have stopped in its latest time in shadow (operator, auditor)")
    public Uni<ShadowReport> shadow(@Context RoutingContext http, @RestPath String name) {
        return ShadowReport.of(pool, Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR), Names.parse("name", name))
                .map(report -> report.orElseThrow(
                        () -> Code.NOT_FOUND.because("name: no policy of yours by this name has been in shadow")));
    }

    @PUT
    @Path("/{name}")
    @Operation(
            summary = "Store a new version of a policy; it adds to `recommended` unless it extends another (operator)")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = PolicyDocument.class)))
    public Uni<PolicyView> put(@Context RoutingContext http, @RestPath String name, byte[] body) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        String known = ownName(name);
        PolicyDocument document = understood(Json.read(body, JsonNode.class));
        return edits.apply(
                http, document, PolicyView.class, transaction -> PolicyStore.find(transaction, operator, known, null)
                        .chain(last -> store(
                                transaction,
                                operator,
                                last,
                                new PolicyVersion(
                                        known, last.map(PolicyVersion::version).orElse(0) + 1, document))));
    }

    private static Uni<Edit<PolicyView>> store(
            SqlClient transaction, long operator, Optional<PolicyVersion> last, PolicyVersion next) {
        boolean leavesShadow = !next.document().shadow()
                && last.filter(policy -> policy.document().shadow()).isPresent();
        return PolicyStore.lineage(transaction, operator, next)
                .invoke(lineage -> {
                    if (lineage.size() > DEEPEST) {
                        throw Code.INVALID_POLICY.because("extends: policies nest at most " + DEEPEST + " deep");
                    }
                })
                .call(() -> PolicyStore.append(transaction, operator, next))
                .chain(() -> leavesShadow
                        ? ShadowReport.of(transaction, operator, next.name())
                        : Uni.createFrom().item(Optional.<ShadowReport>empty()))
                .map(report -> new Edit<>(
                        PolicyView.of(next, report.orElse(null)),
                        "policy.stored",
                        next,
                        new Edit.Notice(Policies.CHANGED, operator)));
    }

    private static String ownName(String name) {
        String known = Names.parse("name", name);
        if (BuiltInPolicies.named(known).isPresent()
                || known.equals(PolicyDocument.NO_PARENT)
                || known.equals(Policies.INLINE)) {
            throw Code.CONFLICT.because(
                    "name: " + known + " is built in and cannot be changed; store yours under another name");
        }
        return known;
    }

    private static PolicyDocument understood(JsonNode json) {
        try {
            PolicyDocument document = Json.read(json, PolicyDocument.class);
            document.validate();
            return document;
        } catch (InvalidInput invalid) {
            throw Code.INVALID_POLICY.because(String.valueOf(invalid.getMessage()));
        }
    }

    /** An agent key sees the built-in policies only: the others may hold its operator's other agents' terms. */
    private static @Nullable Long readableBy(RoutingContext http) {
        Caller caller = Caller.of(http);
        return caller.is(Role.AGENT) ? null : caller.operatorId();
    }
}
