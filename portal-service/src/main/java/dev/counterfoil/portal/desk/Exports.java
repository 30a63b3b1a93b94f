package dev.counterfoil.portal.desk;

import dev.counterfoil.portal.api.Backend;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.api.Reply;
import dev.counterfoil.portal.view.Csv;
import dev.counterfoil.portal.view.Sessions;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestMulti;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Whole lists as CSV, a page at a time. If a page cannot be read, the download fails and is not cut short. */
@Path("/export/{list: [a-z]+}.csv")
public class Exports {
    /** A list's path, and then its columns as JSON pointers without their first slash. */
    private static final Map<String, String> LISTS = Map.of(
            "agents", "/api/agents name policy_name paused wallets",
            "decisions",
                    "/api/gate/checks id checked_at agent chain payee amount_usd decision would_be dry_run reasons policy/name policy/version",
            "incidents", "/api/score/incidents id time agent chain kind state payee amount_usd tx_hash detail",
            "payments",
                    "/api/pay/payments id state order/agent order/chain order/payee order/amount_usd order/resource order/connection valid_before tx_hash",
            "calls", "/api/proxy/calls id at agent connection method origin path tool decision outcome/status reason",
            "feedback",
                    "/api/index/feedback agent_id client index decimal_value tag1 tag2 endpoint uri revoked verdict/outcome verdict/reason tx_hash");

    private final Backend backend;
    private final Sessions sessions;

    Exports(Backend backend, Sessions sessions) {
        this.sessions = sessions;
        this.backend = backend;
    }

    @GET
    @Produces("text/csv;charset=utf-8")
    @Operation(hidden = true)
    public RestMulti<String> export(
            @Context HttpServerRequest request,
            @RestPath String list,
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String chain) {
        if (!LISTS.containsKey(list)) {
            throw new NotFoundException();
        }
        List<String> words = List.of(LISTS.get(list).split(" "));
        List<String> columns = words.subList(1, words.size());
        Call call =
                Call.get(words.get(0)).with("agent", agent).with("chain", chain).with("limit", "1000");
        Backend.Visitor visitor = sessions.visitor(request);
        return RestMulti.fromUniResponse(
                backend.ask(visitor, call),
                first -> first.ok()
                        ? lines(visitor, call, first, columns)
                        : Multi.createFrom().item(first.detail()),
                first -> Map.of(
                        "Content-Disposition", List.of(first.ok() ? "attachment; filename=" + list + ".csv" : "inline"),
                        "X-Content-Type-Options", List.of("nosniff"),
                        "Cache-Control", List.of("no-store")),
                first -> first.status() == 202 ? 503 : first.status());
    }

    private Multi<String> lines(Backend.Visitor visitor, Call call, Reply first, List<String> columns) {
        // The mark makes spreadsheets read it as UTF-8.
        String head = "\uFEFF"
                + Csv.line(columns.stream()
                        .map(column -> column.replace("order/", "").replace('/', '_')));
        Multi<String> rows = Multi.createBy()
                .repeating()
                .uni(AtomicReference<@Nullable Reply>::new, last -> next(visitor, call, last.get(), first)
                        .invoke(last::set))
                .whilst(page -> page.json().hasNonNull("next_cursor"))
                .map(page -> page.json()
                        .path("items")
                        .valueStream()
                        .map(item -> Csv.line(columns.stream().map(column -> Csv.cell(item.at("/" + column)))))
                        .collect(Collectors.joining()));
        return Multi.createBy().concatenating().streams(Multi.createFrom().item(head), rows);
    }

    private Uni<Reply> next(Backend.Visitor visitor, Call call, @Nullable Reply last, Reply first) {
        return last == null
                ? Uni.createFrom().item(first)
                : backend.ask(
                                visitor,
                                call.with(
                                        "cursor",
                                        last.json().path("next_cursor").asText()))
                        .invoke(page -> {
                            if (!page.ok()) {
                                throw new IllegalStateException("an export broke off: " + page.detail());
                            }
                        });
    }
}
