package dev.counterfoil.gate.inputs;

import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.records.RepeatKey;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Params;
import io.smallrye.mutiny.Uni;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Asks the input gate, and reads what it has answered. */
@Path("/api/gate/inputs")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Input gate")
public class InputsResource {
    private static final Set<String> PARAMETERS = Set.of("require", "rules");

    private final InputChecks checks;
    private final InputRecords records;

    InputsResource(InputChecks checks, InputRecords records) {
        this.checks = checks;
        this.records = records;
    }

    @POST
    @Operation(
            summary = "Is every signal fresh, agreed on and given by a quorum of sources?",
            description =
                    "The body is CSV or JSON, whatever its Content-Type: rows of signal, source, value, age_seconds or"
                            + " observed_at, max_age_seconds, tolerance_pct, quorum and signature. The answer is recorded before"
                            + " it is given. An Idempotency-Key header makes the request safe to repeat for 10 minutes.")
    @RequestBody(
            content = {
                @Content(mediaType = "text/csv", schema = @Schema(type = SchemaType.STRING)),
                @Content(
                        mediaType = MediaType.APPLICATION_JSON,
                        schema = @Schema(type = SchemaType.ARRAY, implementation = Map.class))
            })
    @APIResponseSchema(Judgement.InputsAnswer.class)
    public Uni<byte[]> check(
            @Context RoutingContext http,
            @RestQuery List<String> require,
            @RestQuery @Nullable String rules,
            byte[] body) {
        requireUnderstood(http.queryParams());
        String name = rules == null ? null : Names.parse("rules", rules);
        RepeatKey key = RepeatKey.of(http, List.of(Hashes.sha256(body), require, Objects.toString(name, "")));
        return checks.check(new InputChecks.Ask(Caller.of(http), require, name, key), body);
    }

    /** A requirement that was misspelt or left empty must not be taken for none. */
    private static void requireUnderstood(MultiMap query) {
        for (Map.Entry<String, String> parameter : query) {
            String name = parameter.getKey();
            if (!PARAMETERS.contains(name)) {
                throw new InvalidInput("unknown parameter; the parameters here are require, rules")
                        .in(Json.quotable(name));
            } else if (parameter.getValue().isEmpty()) {
                throw new InvalidInput("a value is required").in(name);
            }
        }
        if (query.getAll("rules").size() > 1) {
            throw new InvalidInput("name one set of rules").in("rules");
        }
    }

    @GET
    @Path("/{id}")
    @Operation(summary = "A recorded answer of the input gate, exactly as it was given")
    @APIResponseSchema(Judgement.InputsAnswer.class)
    public Uni<byte[]> show(@Context RoutingContext http, @RestPath String id) {
        return records.answer(Caller.of(http), Params.required("id", id, UUID::fromString))
                .map(Json::write);
    }

    @GET
    @Path("/{id}/evidence")
    @Operation(summary = "The rows, rules and time that an answer was made from, with which it can be replayed offline")
    @APIResponseSchema(Judgement.InputsEvidence.class)
    public Uni<byte[]> evidence(@Context RoutingContext http, @RestPath String id) {
        return records.evidence(Caller.of(http), Params.required("id", id, UUID::fromString))
                .map(Json::write);
    }
}
