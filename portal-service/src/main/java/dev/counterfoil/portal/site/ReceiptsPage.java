package dev.counterfoil.portal.site;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.pages.Pages;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.view.View;
import dev.counterfoil.portal.view.Views;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.function.BiFunction;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

/** A record with its proof, for whoever may read it. */
@Path("/receipts/{id}")
public class ReceiptsPage {
    private final Views views;

    ReceiptsPage(Views views) {
        this.views = views;
    }

    @GET
    @Produces(Pages.HTML)
    @Operation(hidden = true)
    public Uni<RestResponse<String>> show(@Context HttpServerRequest request, @RestPath String id) {
        return withReceipt(request, id, (view, text) -> {
            Receipt receipt = Receipt.parse(text);
            JsonNode record = Json.read(receipt.record(), JsonNode.class);
            try {
                Checkpoint tree =
                        receipt.verify(NoteKey.parseAll(view.json("keys").asText()));
                view.with("entries", tree.size()).with("origin", tree.origin());
            } catch (Unproven | InvalidInput doubt) {
                view.with("entries", null).with("problem", "this proof could not be checked: " + doubt.getMessage());
            }
            return view.with("record", record)
                    .with(
                            "made",
                            RecordIds.time(UUID.fromString(record.path("id").asText()))
                                    .toString())
                    .with("index", receipt.index())
                    .with("text", readable(record))
                    .page("receipt");
        });
    }

    @GET
    @Path("proof")
    @Produces(MediaType.TEXT_PLAIN)
    @Operation(hidden = true)
    public Uni<RestResponse<String>> download(@Context HttpServerRequest request, @RestPath String id) {
        return withReceipt(request, id, (view, text) -> RestResponse.ResponseBuilder.ok(text)
                .header("Content-Disposition", "attachment; filename=" + UUID.fromString(id) + ".tlog-proof")
                .header("Cache-Control", "no-store"));
    }

    private Uni<RestResponse<String>> withReceipt(
            HttpServerRequest request,
            String id,
            BiFunction<View, String, RestResponse.ResponseBuilder<String>> answer) {
        return views.of(request)
                .ask("receipt", Call.get("/api/log/receipt/%s", id))
                .ask("keys", Call.get("/log/keys"))
                .load()
                .chain(view -> view.reply("receipt").ok()
                        ? Uni.createFrom()
                                .item(answer.apply(view, view.json("receipt").asText())
                                        .build())
                        : views.problem(request, view.reply("receipt")));
    }

    /** In ASCII, so that no character in a record can hide or reorder the rest. */
    private static String readable(JsonNode record) {
        try {
            return Json.MAPPER
                    .writerWithDefaultPrettyPrinter()
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .writeValueAsString(record);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
