package dev.counterfoil.portal.view;

import dev.counterfoil.pages.Pages;
import dev.counterfoil.portal.api.Backend;
import dev.counterfoil.portal.api.Reply;
import io.quarkus.qute.Engine;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.function.Supplier;
import org.jboss.resteasy.reactive.RestResponse;

/** Starts pages. */
@Singleton
public class Views {
    final Backend backend;
    final Pages pages;
    final Engine engine;
    public final Sessions sessions;

    Views(Backend backend, Pages pages, Engine engine, Sessions sessions) {
        this.sessions = sessions;
        this.backend = backend;
        this.pages = pages;
        this.engine = engine;
    }

    public View of(HttpServerRequest request) {
        return new View(this, request);
    }

    /** Does what a form asks only if the form was ours. */
    public Uni<RestResponse<String>> posted(HttpServerRequest request, Supplier<Uni<RestResponse<String>>> action) {
        return Sessions.isOwnForm(request)
                ? action.get()
                : problem(
                        request,
                        Reply.problem(403, "forbidden", "this form was sent from another site, so nothing was done"));
    }

    public Uni<RestResponse<String>> problem(HttpServerRequest request, Reply problem) {
        return of(request).refusing(problem).show("problem");
    }

    /** To a path of ours. It stays relative, since only the browser knows our public name. */
    public static RestResponse.ResponseBuilder<String> redirect(String path) {
        return RestResponse.ResponseBuilder.<String>create(303).header("Location", path);
    }
}
