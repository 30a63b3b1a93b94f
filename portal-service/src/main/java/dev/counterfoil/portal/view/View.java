package dev.counterfoil.portal.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.portal.api.Backend;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.api.Reply;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** One page in the making: the calls that it needs, made together, and then its template. */
public final class View {
    private final Views views;
    private final Backend.Visitor visitor;
    private final Map<String, Uni<Reply>> asked = new LinkedHashMap<>();
    private final Map<String, Reply> replies = new HashMap<>();
    private final Map<String, @Nullable Object> data = new HashMap<>();
    private int status = 200;

    View(Views views, HttpServerRequest request) {
        this.views = views;
        this.visitor = views.sessions.visitor(request);
        data.put("signedIn", visitor.authorization() != null);
        data.put("problem", null);
    }

    public Backend.Visitor visitor() {
        return visitor;
    }

    /** The template gets the answer under this name, or null and the reason under {@code NAMEProblem}. */
    public View ask(String name, Call call) {
        asked.put(name, views.backend.ask(visitor, call));
        return this;
    }

    /** For a part that may be slow, and that the page is worth showing without. The service goes on with its work. */
    public View askBriefly(String name, Call call, Duration patience) {
        asked.put(
                name,
                views.backend
                        .ask(visitor, call)
                        .memoize()
                        .indefinitely()
                        .ifNoItem()
                        .after(patience)
                        .recoverWithItem(Reply.problem(202, "measuring", "it is being measured; reload in a moment")));
        return this;
    }

    /** Makes the calls that have been added since the last time. */
    public Uni<View> load() {
        List<Uni<Reply>> calls = asked.entrySet().stream()
                .map(each -> each.getValue().invoke(reply -> took(each.getKey(), reply)))
                .toList();
        asked.clear();
        return calls.isEmpty()
                ? Uni.createFrom().item(this)
                : Uni.join().all(calls).andFailFast().replaceWith(this);
    }

    public Reply reply(String name) {
        return Objects.requireNonNull(replies.get(name), name);
    }

    /** Missing unless the call succeeded. */
    public JsonNode json(String name) {
        return reply(name).ok() ? reply(name).json() : Json.MAPPER.missingNode();
    }

    public View with(String name, @Nullable Object value) {
        data.put(name, value instanceof JsonNode json ? Data.of(json) : value);
        return this;
    }

    /** Shows it at the top of the page, which takes its status. */
    public View refusing(Reply problem) {
        status = problem.status() < 400 ? 200 : problem.status();
        return with("problem", problem.detail());
    }

    public RestResponse.ResponseBuilder<String> page(String template) {
        return views.pages.answer(
                status, views.engine.getTemplate("portal/" + template + ".html").data(data));
    }

    public Uni<RestResponse<String>> show(String template) {
        return load().map(loaded -> page(template).build());
    }

    private synchronized void took(String name, Reply reply) {
        replies.put(name, reply);
        with(name, json(name)).with(name + "Problem", reply.ok() ? null : reply.detail());
    }
}
