package dev.counterfoil.platform.http;

import dev.counterfoil.platform.access.Access;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.problem.Problems;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** What every API request passes before a resource sees it: authentication and the size limit. */
@Singleton
class Entrance {
    /** Ahead of Quarkus's own size check, whose refusal does not say why. */
    private static final int FIRST = -100;

    private final Access access;
    private final BodyHandler unsized = BodyHandler.create(false).setBodyLimit(Problems.LARGEST_BODY);

    Entrance(Access access) {
        this.access = access;
    }

    void guard(@Observes Router router) {
        router.route("/api/*").order(FIRST).handler(this::authenticate).failureHandler(Entrance::failed);
    }

    /** Requests with one token share its look-up, so each has to go back to its own context afterwards. */
    private void authenticate(RoutingContext http) {
        Context own = Vertx.currentContext();
        access.identify(http.request())
                .emitOn(next -> {
                    if (own.equals(Vertx.currentContext())) {
                        next.run();
                    } else {
                        own.runOnContext(hopped -> next.run());
                    }
                })
                .subscribe()
                .with(caller -> limitSize(http, caller), failure -> refuse(http, failure));
    }

    private void limitSize(RoutingContext http, Caller caller) {
        caller.attachTo(http);
        String length = http.request().getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null && Long.parseLong(length) > Problems.LARGEST_BODY) {
            refuse(http, Problems.tooLarge());
        } else if (length == null && !HttpMethod.GET.equals(http.request().method())) {
            // Without a type, the handler only collects the body and does not take it for a form.
            http.request().headers().remove(HttpHeaders.CONTENT_TYPE);
            unsized.handle(http);
            http.request().resume();
        } else {
            http.next();
        }
    }

    private static void failed(RoutingContext http) {
        if (http.statusCode() == 413) {
            refuse(http, Problems.tooLarge());
        } else {
            http.next();
        }
    }

    /** The unread body is drained, so that a client still sending it gets to read the refusal. */
    private static void refuse(RoutingContext http, Throwable failure) {
        Problems.send(http.response(), failure);
        http.request().resume();
    }
}
