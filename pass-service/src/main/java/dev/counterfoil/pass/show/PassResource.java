package dev.counterfoil.pass.show;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.pass.issue.Issuer;
import dev.counterfoil.pass.issue.LivePass;
import dev.counterfoil.pass.keys.Keys;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem;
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
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An agent's Pass and its badge. */
@Path("/api/pass")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Pass")
public class PassResource {
    private static final String SVG = "image/svg+xml";

    private final Finder finder;
    private final Keys keys;
    private final Jobs jobs;

    PassResource(Finder finder, Keys keys, Jobs jobs) {
        this.finder = finder;
        this.keys = keys;
        this.jobs = jobs;
    }

    @GET
    @ResponseHeader(name = "Cache-Control", value = "no-store")
    @Operation(summary = "An agent's newest Pass or, with id, an earlier one that has not expired")
    public Uni<PassView> pass(
            @Context RoutingContext http,
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String id) {
        UUID wanted = Params.optional("id", id, UUID::fromString);
        return finder.find(Caller.of(http), agent, chain).map(found -> {
            List<LivePass> from = found.newestFirst().stream()
                    .dropWhile(live -> wanted != null && !live.pass().jti().equals(wanted))
                    .toList();
            if (from.isEmpty()) {
                throw Code.NOT_FOUND.because(
                        wanted == null
                                ? "agent: this registration has no Pass, as it is not ranked; L7 takes a counted payment"
                                : "id: this agent has no such Pass, or it has expired");
            }
            return PassView.of(from, keys.inShadow(), found.checkedAt());
        });
    }

    @GET
    @Path("badge.svg")
    @Produces({SVG, MediaType.APPLICATION_JSON})
    @Operation(summary = "The state of an agent's Pass and its time, as an image")
    public Uni<Response> badge(
            @Context RoutingContext http, @RestQuery @Nullable String agent, @RestQuery @Nullable String chain) {
        return finder.find(Caller.of(http), agent, chain)
                .map(this::badge)
                .onFailure(failure -> failure instanceof Problem problem && problem.code() == Code.NOT_INDEXED_YET)
                .recoverWithItem(() -> Badge.none(Instant.now()))
                .map(svg -> Response.ok(svg, SVG)
                        .header("Cache-Control", (Caller.of(http).role() == null ? "" : "private, ") + "max-age=30")
                        .header("Vary", "Authorization")
                        .header("Content-Security-Policy", "default-src 'none'")
                        .build());
    }

    private String badge(Finder.Found found) {
        if (found.newestFirst().isEmpty()) {
            return Badge.none(Instant.now());
        }
        PassView pass = PassView.of(found.newestFirst(), keys.inShadow(), found.checkedAt());
        return Badge.of(pass.state(), pass.checkedAt());
    }

    @POST
    @Path("run")
    @Operation(summary = "Take every covered agent's checks now (admin), and issue and revoke what they call for")
    public Uni<Jobs.Run> run(@Context RoutingContext http) {
        Caller.of(http).require(Role.ADMIN);
        return jobs.runNow(Issuer.NAME);
    }
}
