package dev.counterfoil.indexer.population;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.worker.Jobs;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** The population check on demand. */
@Path("/api/index/population")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class PopulationResource {
    private final Jobs jobs;

    PopulationResource(Jobs jobs) {
        this.jobs = jobs;
    }

    @POST
    @Path("run")
    @Operation(
            summary =
                    "Check the agents held against each registry's counter now (admin); open gaps are then read again")
    public Uni<Jobs.Run> run(@Context RoutingContext http) {
        Caller.of(http).require(Role.ADMIN);
        return jobs.runNow(Population.NAME);
    }
}
