package dev.counterfoil.status.definitions;

import dev.counterfoil.pages.Pages;
import dev.counterfoil.platform.http.Page;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

/** Serves each definition as JSON, or as a page to a browser. */
@Path("/def")
@NonBlocking
@Tag(name = "Definitions")
public class DefinitionsResource {
    /** Offered at a lower weight, so that a client which accepts anything gets JSON. */
    private static final String PAGE = Pages.HTML + ";qs=0.5";

    private final Definitions definitions;
    private final Pages pages;

    @CheckedTemplate(basePath = "definitions")
    static class Templates {
        private Templates() {}

        static native TemplateInstance list(List<Definition> definitions);

        static native TemplateInstance one(Definition definition);
    }

    DefinitionsResource(Definitions definitions, Pages pages) {
        this.definitions = definitions;
        this.pages = pages;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "Every signal's definition")
    public Page<Definition> list() {
        return new Page<>(definitions.all(), null);
    }

    @GET
    @Produces(PAGE)
    @Operation(hidden = true)
    public RestResponse<String> listPage() {
        return pages.send(Templates.list(definitions.all()));
    }

    @GET
    @Path("/{id}")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "One definition: its method, its thresholds and what it does not claim")
    public Definition one(@RestPath String id) {
        return definitions.named(id);
    }

    @GET
    @Path("/{id}")
    @Produces(PAGE)
    @Operation(hidden = true)
    public RestResponse<String> onePage(@RestPath String id) {
        return pages.send(Templates.one(definitions.named(id)));
    }
}
