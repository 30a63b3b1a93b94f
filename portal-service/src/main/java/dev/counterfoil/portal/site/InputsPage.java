package dev.counterfoil.portal.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.pages.Pages;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.view.Views;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Tries the input gate on a pasted or uploaded bundle. */
@Path("/inputs")
@Produces(Pages.HTML)
public class InputsPage {
    private static final String EXAMPLE = """
            signal,source,value,age_seconds,max_age_seconds,tolerance_pct,quorum
            ETH/USD,exchange-a,3500,5,60,1,2
            ETH/USD,exchange-b,3510,10,60,1,2
            ETH/USD,thin-pool,4200,8,60,1,2
            rainfall,gauge-north,22,30,300,10,2
            rainfall,gauge-south,23,45,300,10,2
            rainfall,gauge-old,22.5,400,300,10,2
            """;

    private final Views views;

    InputsPage(Views views) {
        this.views = views;
    }

    @GET
    @Operation(hidden = true)
    public Uni<RestResponse<String>> form(@Context HttpServerRequest request) {
        return views.of(request)
                .with("rows", "")
                .with("rules", "")
                .with("answer", null)
                .show("inputs");
    }

    /** A file goes to the Gate byte for byte, since only it knows how to read one. */
    @POST
    @Blocking
    @Consumes(MediaType.MULTIPART_FORM_DATA)
    @Operation(hidden = true)
    public Uni<RestResponse<String>> judge(
            @Context HttpServerRequest request,
            @RestForm @Nullable String rows,
            @RestForm @Nullable String rules,
            @RestForm @Nullable String example,
            @RestForm @Nullable FileUpload file)
            throws IOException {
        String typed = example != null ? EXAMPLE : Objects.requireNonNullElse(rows, "");
        byte[] bundle = example == null && file != null && file.size() > 0
                ? Files.readAllBytes(file.uploadedFile())
                : typed.getBytes(UTF_8);
        return views.posted(request, () -> views.of(request)
                .with("rows", typed)
                .with("rules", Objects.requireNonNullElse(rules, ""))
                .ask(
                        "answer",
                        Call.of("POST", "/api/gate/inputs").with("rules", rules).sending(bundle))
                .load()
                .chain(view -> (view.reply("answer").ok() ? view : view.refusing(view.reply("answer")))
                        .with("signals", Plots.signals(view.json("answer").path("signals")))
                        .show("inputs")));
    }
}
