package dev.counterfoil.indexer.api;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.indexer.levels.LevelKeeper;
import dev.counterfoil.indexer.records.RecordProbe;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.worker.Jobs;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Runs the record probe on demand. */
@Path("/api/index/records/run")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class RecordsResource {
    private final Jobs jobs;

    RecordsResource(Jobs jobs) {
        this.jobs = jobs;
    }

    @POST
    @Operation(summary = "Asks every document and endpoint again, then judges every level (admin)")
    public Uni<Jobs.Run> run(RoutingContext http) {
        Caller.of(http).require(Role.ADMIN);
        return jobs.runNow(RecordProbe.NAME).chain(probed -> jobs.runNow(LevelKeeper.NAME)
                .map(judged -> new Jobs.Run(
                        probed.worker(),
                        probed.startedAt(),
                        judged.finishedAt(),
                        probed.result() + " " + judged.result())));
    }
}
