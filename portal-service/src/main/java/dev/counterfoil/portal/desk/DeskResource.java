package dev.counterfoil.portal.desk;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.pages.Pages;
import dev.counterfoil.portal.api.Backend;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.api.Reply;
import dev.counterfoil.portal.view.Form;
import dev.counterfoil.portal.view.Sessions;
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
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** The operator's pages. Each shows, and each form does, only what the API lets that operator's token. */
@Path("/desk")
@Produces(Pages.HTML)
public class DeskResource {
    private static final Call WHO = Call.get("/api/agents").with("limit", "1");
    private static final String REFRESH_SECONDS = "3";

    private final Views views;
    private final Backend backend;

    DeskResource(Views views, Backend backend) {
        this.views = views;
        this.backend = backend;
    }

    @GET
    @Operation(hidden = true)
    public Uni<RestResponse<String>> first(@Context HttpServerRequest request) {
        return show(request, "agents");
    }

    @GET
    @Path("{tab}")
    @Operation(hidden = true)
    public Uni<RestResponse<String>> show(@Context HttpServerRequest request, @RestPath String tab) {
        return signedIn(request, tab, (view, found) -> render(view.with("result", null), found, new Form(request)));
    }

    @POST
    @Path("sign-in")
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Operation(hidden = true)
    public Uni<RestResponse<String>> signIn(@Context HttpServerRequest request, MultivaluedMap<String, String> posted) {
        String token = new Form(request, posted).text("token");
        return views.posted(request, () -> backend.ask(Sessions.holding(token, request), WHO)
                .chain(reply -> reply.ok()
                        ? Uni.createFrom()
                                .item(Views.redirect("/desk")
                                        .header("Set-Cookie", views.sessions.cookie(token, request))
                                        .build())
                        : views.of(request)
                                .refusing(
                                        reply.status() == 401
                                                ? Reply.problem(
                                                        401, "unauthenticated", "this token is unknown or was revoked")
                                                : reply)
                                .show("desk/sign-in")));
    }

    @POST
    @Path("sign-out")
    @Operation(hidden = true)
    public Uni<RestResponse<String>> signOut(@Context HttpServerRequest request) {
        return views.posted(request, () -> Uni.createFrom()
                .item(Views.redirect("/desk")
                        .header("Set-Cookie", views.sessions.cookie("", request))
                        .build()));
    }

    @POST
    @Path("{tab}")
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Operation(hidden = true)
    public Uni<RestResponse<String>> act(
            @Context HttpServerRequest request, @RestPath String tab, MultivaluedMap<String, String> posted) {
        var form = new Form(request, posted);
        return views.posted(
                request,
                () -> signedIn(
                        request, tab, (view, found) -> perform(view, form).chain(reply -> {
                            // What is shown only once, or changes nothing, is the answer itself. After any other change
                            // a reload must not repeat it.
                            boolean worthShowing = Stream.of("key", "token", "secret", "flagged", "tried")
                                    .anyMatch(reply.json()::hasNonNull);
                            if (reply.ok() && !worthShowing) {
                                return Uni.createFrom()
                                        .item(Views.redirect(new Call("GET", "/desk/" + found.id(), null)
                                                        .with("name", found == Tab.AGENT ? form.text("name") : null)
                                                        .with("chain", form.text("chain"))
                                                        .path())
                                                .build());
                            }
                            return render(
                                    (reply.ok() ? view : view.refusing(reply))
                                            .with("result", reply.ok() ? reply.json() : null),
                                    found,
                                    form);
                        })));
    }

    /** One after another, up to the first that is refused. */
    private Uni<Reply> perform(View view, Form form) {
        try {
            Uni<Reply> done = isNew(view, Actions.mustBeNew(form));
            for (Call call : Actions.of(form)) {
                done = done.chain(last -> last.ok()
                        ? backend.ask(view.visitor(), call)
                        : Uni.createFrom().item(last));
            }
            return done;
        } catch (InvalidInput invalid) {
            return Uni.createFrom().item(Reply.problem(400, "invalid_request", String.valueOf(invalid.getMessage())));
        }
    }

    private Uni<Reply> isNew(View view, @Nullable Call existing) {
        Reply yes = new Reply(200, Json.MAPPER.missingNode());
        return existing == null
                ? Uni.createFrom().item(yes)
                : backend.ask(view.visitor(), existing)
                        .map(found -> found.ok()
                                ? Reply.problem(
                                        409,
                                        "conflict",
                                        "one of that name exists; open it from the list to change it, so that none of its limits is lost")
                                : found.status() == 404 ? yes : found);
    }

    private Uni<RestResponse<String>> signedIn(
            HttpServerRequest request, String id, BiFunction<View, Tab, Uni<RestResponse<String>>> page) {
        Optional<Tab> tab =
                Stream.of(Tab.values()).filter(each -> each.id().equals(id)).findFirst();
        View view = views.of(request);
        if (tab.isEmpty()) {
            return views.problem(request, Reply.problem(404, "not_found", "the Desk has no such page"));
        } else if (view.visitor().authorization() == null) {
            return view.show("desk/sign-in");
        }
        return backend.ask(view.visitor(), WHO)
                .chain(who -> who.status() == 401
                        ? Uni.createFrom()
                                .item(view.refusing(who)
                                        .page("desk/sign-in")
                                        .header("Set-Cookie", views.sessions.cookie("", request))
                                        .build())
                        : page.apply(view, tab.get()));
    }

    private Uni<RestResponse<String>> render(View view, Tab tab, Form form) {
        boolean live = tab == Tab.DECISIONS && !form.has("still") && !form.has("cursor");
        view.with("chain", form.text("chain"))
                .with(
                        "tabs",
                        Stream.of(Tab.values())
                                .filter(each -> each != Tab.AGENT)
                                .map(Tab::id)
                                .toList())
                .with("tab", tab.id())
                .with("live", live)
                .with("hasSigner", backend.hasSigner());
        return tab.load(view, form).map(loaded -> {
            var page = view.page("desk/" + tab.id());
            return (live ? page.header("Refresh", REFRESH_SECONDS) : page).build();
        });
    }
}
