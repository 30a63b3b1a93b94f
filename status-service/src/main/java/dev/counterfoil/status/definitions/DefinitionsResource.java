package dev.counterfoil.status.definitions;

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
import org.jboss.resteasy.reactive.ResponseHeader;
import org.jboss.resteasy.reactive.RestPath;

/** Serves each definition as JSON, or as a page to a browser. */
@Path("/def")
@NonBlocking
@Tag(name = "Definitions")
public class DefinitionsResource {
    /** Offered at a lower weight, so that a client which accepts anything gets JSON. */
    private static final String PAGE = "text/html;charset=utf-8;qs=0.5";

    private static final String NOTHING_FROM_ELSEWHERE = "default-src 'none'; style-src 'unsafe-inline'";

    private final Definitions definitions;

    @CheckedTemplate(basePath = "definitions")
    static class Templates {
        private Templates() {}

        static native TemplateInstance list(List<Definition> definitions);

        static native TemplateInstance one(Definition definition);
    }

    DefinitionsResource(Definitions definitions) {
        this.definitions = definitions;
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
    @ResponseHeader(name = "Content-Security-Policy", value = NOTHING_FROM_ELSEWHERE)
    public String listPage() {
        return Templates.list(definitions.all()).render();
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
    @ResponseHeader(name = "Content-Security-Policy", value = NOTHING_FROM_ELSEWHERE)
    public String onePage(@RestPath String id) {
        return Templates.one(definitions.named(id)).render();
    }
}
