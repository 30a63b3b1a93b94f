package dev.counterfoil.status.report;

import dev.counterfoil.core.value.Json;
import dev.counterfoil.pages.Pages;
import dev.counterfoil.platform.access.Access;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.event.Observes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestResponse;

/** The status, as JSON and as a page. Both answer 200 whatever they have to report. */
@Path("/")
@Tag(name = "Status")
public class StatusResource {
    private final Board board;
    private final Access access;
    private final Pages pages;

    @CheckedTemplate(basePath = "status")
    static class Templates {
        private Templates() {}

        static native TemplateInstance status(Status status, StatusPage page);
    }

    StatusResource(Board board, Access access, Pages pages) {
        this.board = board;
        this.access = access;
        this.pages = pages;
    }

    /** The first answer would otherwise wait for the serialiser and the template to be loaded. */
    void rehearse(@Observes StartupEvent event) {
        Status status = board.status().await().indefinitely();
        Json.write(status);
        page(status);
    }

    @GET
    @Path("/api/status")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "The state of the index and of every worker, each figure with its age and its SQL")
    public Uni<Status> status() {
        return board.status();
    }

    /** Outside {@code /api}, so it has to ask for itself whether the caller is admitted. */
    @GET
    @Path("/status")
    @Produces(Pages.HTML)
    @Operation(hidden = true)
    public Uni<RestResponse<String>> statusPage(@Context HttpServerRequest request) {
        return access.identify(request).chain(board::status).map(this::page);
    }

    private RestResponse<String> page(Status status) {
        return pages.send(Templates.status(status, new StatusPage(status)));
    }
}
