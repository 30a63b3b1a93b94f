package dev.counterfoil.canary.plants;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.canary.fires.Fire;
import dev.counterfoil.canary.fires.FireLog;
import dev.counterfoil.canary.fires.Fires;
import dev.counterfoil.canary.fires.Hits;
import dev.counterfoil.canary.fires.Touch;
import dev.counterfoil.canary.sweep.Sweep;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.canary.Observation;
import dev.counterfoil.core.canary.Screen;
import dev.counterfoil.core.canary.Sighting;
import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.platform.worker.Jobs;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An operator's decoys. Bodies arrive as bytes, so that nothing reads or quotes one before it is screened. */
@Path("/api/canary")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Canaries")
public class CanariesResource {
    private final Planting planting;
    private final Canaries canaries;
    private final Fires fires;
    private final FireLog log;
    private final Jobs jobs;

    CanariesResource(Planting planting, Canaries canaries, Fires fires, FireLog log, Jobs jobs) {
        this.planting = planting;
        this.canaries = canaries;
        this.fires = fires;
        this.log = log;
        this.jobs = jobs;
    }

    @POST
    @ResponseStatus(201)
    @Operation(
            summary =
                    "Register a decoy by its public part; anything like a key, a seed phrase or a URL is refused (operator)")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = NewCanary.class)))
    public Canary register(@Context RoutingContext http, byte[] body) {
        long operator = writer(http);
        return canaries.show(operator, planting.register(Caller.of(http), Screen.read(body, NewCanary.class)));
    }

    @GET
    @Operation(summary = "List your canaries, oldest first (operator, auditor)")
    public Page<Canary> list(
            @Context RoutingContext http, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        int size = Page.limit(limit);
        return Page.of(
                canaries.list(reader(http), Params.optional("cursor", cursor, UUID::fromString), size + 1),
                size,
                Canary::id);
    }

    @GET
    @Path("/log")
    @Operation(summary = "Your canary log, newest first; `noise=true` lists noise instead (operator, auditor)")
    public Uni<Page<Fire>> log(
            @Context RoutingContext http,
            @RestQuery @Nullable String canary,
            @RestQuery @Nullable String noise,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        int size = Page.limit(limit);
        return log.read(
                        reader(http),
                        Params.optional("canary", canary, UUID::fromString),
                        Params.flag("noise", noise) ? FireLog.NOISE : FireLog.FIRE,
                        Params.optional("cursor", cursor, UUID::fromString),
                        size + 1)
                .map(found -> Page.of(found, size, Fire::id));
    }

    @GET
    @Path("/{id}")
    @Operation(summary = "A canary's state, with its newest fires and noise (operator, auditor)")
    public Canary show(@Context RoutingContext http, @RestPath String id) {
        return canaries.show(reader(http), parse(id));
    }

    @POST
    @Path("/{id}/test")
    @Operation(summary = "Log and send a fire that is marked as a test; it pauses nothing (operator)")
    public Fire test(@Context RoutingContext http, @RestPath String id) {
        long operator = writer(http);
        return fire(
                http,
                operator,
                parse(id),
                Observation.offChain(Trigger.TEST, "This is a test; nothing touched it.", null));
    }

    @POST
    @Path("/{id}/retire")
    @Operation(summary = "Stop watching a canary; its log stays (operator)")
    public Canary retire(@Context RoutingContext http, @RestPath String id) {
        long operator = writer(http);
        planting.retire(Caller.of(http), parse(id));
        return canaries.show(operator, parse(id));
    }

    @POST
    @Path("/ingest")
    @Operation(
            summary =
                    "Report a hit from a channel of your own; an Idempotency-Key header makes it safe to repeat (operator)")
    @RequestBody(
            content = @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(implementation = Hit.class)))
    public Fire ingest(@Context RoutingContext http, byte[] body) {
        long operator = writer(http);
        Screen.Report<Hit> report = Screen.report(body, Hit.class);
        Hit hit = report.hit();
        Fire fire = fire(
                http, operator, hit.id() == null ? canaries.find(operator, hit.part()) : hit.id(), hit.observation());
        if (report.withheld() != null) {
            throw Code.INVALID_REQUEST.because(report.withheld()).with("fire", fire.id());
        }
        return fire;
    }

    @POST
    @Path("/run")
    @Operation(summary = "Sweep every canary now, and answer when that is done (admin)")
    public Uni<Jobs.Run> run(@Context RoutingContext http) {
        Caller.of(http).require(Role.ADMIN);
        return jobs.runNow(Hits.NAME).chain(() -> jobs.runNow(Sweep.NAME));
    }

    private Fire fire(RoutingContext http, long operator, UUID id, Observation observation) {
        canaries.row(operator, id);
        String repeat = Objects.requireNonNullElse(
                http.request().getHeader("Idempotency-Key"), UUID.randomUUID().toString());
        String key = Bytes32.of(Hashes.sha256(Json.write(List.of(repeat, observation))))
                .hex();
        var touch = new Touch(id, Touch.OFF_CHAIN, List.of(new Sighting(key, observation)));
        await(fires.append(transaction -> Uni.createFrom().item(List.of(touch))));
        return await(log.holding(id, key))
                .orElseThrow(() -> Code.CONFLICT.because("this canary is retired, so it no longer fires"));
    }

    private static long writer(RoutingContext http) {
        return Caller.of(http).operatorAs(Role.OPERATOR);
    }

    private static long reader(RoutingContext http) {
        return Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR);
    }

    private static UUID parse(String id) {
        return Params.required("id", id, UUID::fromString);
    }
}
