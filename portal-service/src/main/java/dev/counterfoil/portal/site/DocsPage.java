package dev.counterfoil.portal.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.pages.Pages;
import dev.counterfoil.portal.api.Backend;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.api.Reply;
import dev.counterfoil.portal.view.View;
import dev.counterfoil.portal.view.Views;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

/** Every service's own OpenAPI document, as one page. */
@Path("/docs")
public class DocsPage {
    private static final Call OPENAPI = Call.get("/q/openapi?format=json");

    private final Views views;
    private final Backend backend;

    DocsPage(Views views, Backend backend) {
        this.views = views;
        this.backend = backend;
    }

    @GET
    @Produces(Pages.HTML)
    @Operation(hidden = true)
    public Uni<RestResponse<String>> page(@Context HttpServerRequest request) {
        View view = views.of(request);
        List<String> services = backend.processes();
        return Uni.join()
                .all(services.stream()
                        .map(service -> backend.ask(service, view.visitor(), OPENAPI))
                        .toList())
                .andFailFast()
                .chain(documents -> {
                    Map<String, ArrayNode> byTag = new TreeMap<>();
                    for (int i = 0; i < services.size(); i++) {
                        describe(services.get(i), documents.get(i).json(), byTag);
                    }
                    ArrayNode groups = Json.MAPPER.createArrayNode();
                    byTag.forEach((tag, operations) ->
                            groups.addObject().put("tag", tag).set("operations", operations));
                    return view.with("groups", groups)
                            .with(
                                    "missing",
                                    documents.stream()
                                            .filter(each -> !each.ok())
                                            .map(Reply::detail)
                                            .toList())
                            .show("docs");
                });
    }

    @GET
    @Path("{service: [a-z]+}.json")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(hidden = true)
    public Uni<RestResponse<byte[]>> document(@Context HttpServerRequest request, @RestPath String service) {
        return backend.ask(service, views.sessions.visitor(request), OPENAPI)
                .map(reply -> RestResponse.ResponseBuilder.<byte[]>create(reply.status())
                        .entity(Json.write(reply.json()))
                        .build());
    }

    private static void describe(String service, JsonNode document, Map<String, ArrayNode> byTag) {
        for (var path : document.path("paths").properties()) {
            for (var method : path.getValue().properties()) {
                JsonNode operation = method.getValue();
                ObjectNode shown = byTag.computeIfAbsent(
                                operation.at("/tags/0").asText("Other"), first -> Json.MAPPER.createArrayNode())
                        .addObject()
                        .put("service", service)
                        .put("method", method.getKey().toUpperCase(Locale.ROOT))
                        .put("path", path.getKey())
                        .put("summary", operation.path("summary").asText())
                        .put("description", operation.path("description").asText());
                shown.putArray("query")
                        .addAll(operation
                                .path("parameters")
                                .valueStream()
                                .filter(parameter ->
                                        parameter.path("in").asText().equals("query"))
                                .map(parameter -> parameter.path("name"))
                                .toList());
                shown.set("takes", fields(document, operation.path("requestBody")));
                shown.set(
                        "gives",
                        fields(
                                document,
                                operation
                                        .path("responses")
                                        .path(operation.at("/responses/201").isObject() ? "201" : "200")));
            }
        }
    }

    private static ArrayNode fields(JsonNode document, JsonNode body) {
        JsonNode schema = body.at("/content/application~1json/schema");
        ArrayNode fields = Json.MAPPER.createArrayNode();
        JsonNode object =
                schema.has("$ref") ? document.at(schema.path("$ref").asText().substring(1)) : schema;
        for (var field : object.path("properties").properties()) {
            JsonNode type = field.getValue();
            fields.addObject()
                    .put("name", field.getKey())
                    .put(
                            "type",
                            type.path("$ref").asText(type.path("type").asText()).replaceAll(".*/|\\d+$", ""))
                    .put("required", object.path("required").valueStream().anyMatch(name -> name.asText()
                            .equals(field.getKey())))
                    .put("description", type.path("description").asText());
        }
        return fields;
    }
}
