package dev.counterfoil.portal.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.pages.Pages;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.view.Form;
import dev.counterfoil.portal.view.View;
import dev.counterfoil.portal.view.Views;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** The pages that anyone may see. Someone who has signed in sees them as that operator. */
@Path("/")
@Produces(Pages.HTML)
public class SiteResource {
    private static final List<String> HEADLINES = List.of(
            "index_block",
            "held_agents",
            "population_gap",
            "feedback",
            "verdicts_true",
            "verdicts_false",
            "watched_agents",
            "open_incidents");
    private static final Duration FOR_A_MEASUREMENT = Duration.ofSeconds(1);
    private static final String RECORD_ID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    private final Views views;

    SiteResource(Views views) {
        this.views = views;
    }

    @GET
    @Operation(hidden = true)
    public Uni<RestResponse<String>> home(@Context HttpServerRequest request) {
        return views.of(request).ask("status", Call.get("/api/status")).load().chain(view -> {
            JsonNode figures = view.json("status").path("figures");
            List<JsonNode> chains = figures.valueStream()
                    .filter(figure -> figure.path("id").asText().equals("chain_name"))
                    .toList();
            ArrayNode shown = Json.MAPPER.createArrayNode();
            chains.forEach(chain -> shown.addObject()
                    .put("name", chain.path("value").asText(chain.path("chain").asText()))
                    .putArray("figures")
                    .addAll(figures.valueStream()
                            .filter(figure -> figure.path("chain").equals(chain.path("chain"))
                                    && HEADLINES.contains(figure.path("id").asText()))
                            .toList()));
            return view.with("chains", shown).show("home");
        });
    }

    @GET
    @Path("search")
    @Operation(hidden = true)
    public RestResponse<String> search(@Context HttpServerRequest request) {
        var form = new Form(request);
        String sought = form.text("q");
        String page = new Call(
                        "GET", (sought.matches(RECORD_ID) ? "/receipts/" : "/agents/") + Call.escape(sought), null)
                .with("chain", form.text("chain"))
                .path();
        return Views.redirect(sought.isEmpty() ? "/" : page).build();
    }

    @GET
    @Path("gate")
    @Operation(hidden = true)
    public Uni<RestResponse<String>> gate(@Context HttpServerRequest request) {
        return gateForm(request).with("answer", null).show("gate");
    }

    /** Always a dry run, so that trying it spends nobody's budget. */
    @POST
    @Path("gate")
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Operation(hidden = true)
    public Uni<RestResponse<String>> check(@Context HttpServerRequest request, MultivaluedMap<String, String> posted) {
        ObjectNode check = new Form(request, posted).fields("agent", "payee", "amount_usd", "policy_name", "chain");
        return views.posted(request, () -> views.of(request)
                .with("form", check.deepCopy())
                .ask("answer", Call.of("POST", "/api/gate/check").sending(check.put("dry_run", true)))
                .load()
                .chain(view -> (view.reply("answer").ok() ? view : view.refusing(view.reply("answer")))
                        .with("facts", Facts.of(view.json("answer")))
                        .show("gate")));
    }

    @GET
    @Path("agents/{id}")
    @Operation(hidden = true)
    public Uni<RestResponse<String>> agent(
            @Context HttpServerRequest request, @RestPath String id, @RestQuery @Nullable String chain) {
        Function<String, Call> about = path -> Call.get(path).with("agent", id).with("chain", chain);
        return views.of(request)
                .with("id", id)
                .with("chain", Objects.requireNonNullElse(chain, ""))
                .ask("agent", Call.get("/api/index/agents/%s", id).with("chain", chain))
                .ask("pass", about.apply("/api/pass"))
                .ask("score", about.apply("/api/score").with("limit", "500"))
                .ask("lines", about.apply("/api/score").with("lines", "true").with("limit", "50"))
                .ask("feedback", about.apply("/api/index/feedback").with("limit", "20"))
                .askBriefly("blast", about.apply("/api/blast").with("stored", "true"), FOR_A_MEASUREMENT)
                .load()
                .chain(view -> Stream.of("agent", "pass", "score")
                                .anyMatch(part -> view.reply(part).ok())
                        ? view.with("plot", Plots.payments(view.json("score").path("payments")))
                                .show("agent")
                        : views.problem(request, view.reply("agent")));
    }

    private View gateForm(HttpServerRequest request) {
        return views.of(request)
                .with("form", new Form(request).fields("agent", "payee", "amount_usd", "policy_name", "chain"));
    }
}
