package dev.counterfoil.gate.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.inputs.InputRules;
import dev.counterfoil.core.inputs.RulesDocument;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.records.Edit;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Stores and shows input rules. */
@Path("/api/gate/input-rules")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Input gate")
public class InputRulesResource {
    /** They are read and checked again for every bundle. */
    private static final int LARGEST = 65_536;

    private final RulesStore store;
    private final Edits edits;

    InputRulesResource(RulesStore store, Edits edits) {
        this.store = store;
        this.edits = edits;
    }

    @GET
    @Operation(summary = "List your input rules by name (operator, auditor)")
    public Uni<Page<RulesDocument>> list(
            @Context RoutingContext http, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR);
        int size = Page.limit(limit);
        String after = Params.optional("cursor", cursor, text -> Names.parse("name", text));
        return store.list(operator, Objects.requireNonNullElse(after, ""), size + 1)
                .map(all -> Page.of(all, size, rules -> Objects.requireNonNull(rules.name())));
    }

    @GET
    @Path("/{name}")
    @Operation(
            summary = "Show the newest version of some input rules, or an earlier one (operator, auditor, agent key)")
    public Uni<RulesDocument> show(
            @Context RoutingContext http, @RestPath String name, @RestQuery @Nullable String version) {
        return store.show(
                Caller.of(http), Names.parse("name", name), Params.optional("version", version, Integer::valueOf));
    }

    /** It runs on a worker thread, since checking a key is slow. */
    @PUT
    @Path("/{name}")
    @Blocking
    @Operation(
            summary = "Store a new version of some input rules: required signals, limits, sources and keys (operator)")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RulesDocument.class)))
    public Uni<RulesDocument> put(@Context RoutingContext http, @RestPath String name, byte[] body) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        String known = Names.parse("name", name);
        if (body.length > LARGEST) {
            throw Code.BODY_TOO_LARGE.because("input rules are at most " + LARGEST + " bytes");
        }
        RulesDocument document = understood(Json.read(body, JsonNode.class));
        return edits.apply(http, document, RulesDocument.class, transaction -> RulesStore.append(
                        transaction, operator, known, document)
                .map(stored -> new Edit<>(stored, "input_rules.stored", stored, null)));
    }

    private static RulesDocument understood(JsonNode json) {
        try {
            RulesDocument document = Json.read(json, RulesDocument.class);
            InputRules.of(document);
            return document;
        } catch (InvalidInput invalid) {
            throw Code.INVALID_RULES.because(String.valueOf(invalid.getMessage()));
        }
    }
}
