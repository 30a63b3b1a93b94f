package dev.counterfoil.platform.http;

import dev.counterfoil.platform.access.Access;
import dev.counterfoil.platform.problem.Problems;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** What every API request passes before a resource sees it: the size limit, then authentication. */
@Singleton
class Entrance {
    /** Ahead of Quarkus's own size check, whose refusal does not say why. */
    private static final int FIRST = -100;

    private final Access access;

    Entrance(Access access) {
        this.access = access;
    }

    void guard(@Observes Router router) {
        router.route("/api/*").order(FIRST).handler(this::admit);
    }

    private void admit(RoutingContext http) {
        String length = http.request().getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null && Long.parseLong(length) > Problems.LARGEST_BODY) {
            refuse(http, Problems.tooLarge());
            return;
        }
        access.identify(http.request())
                .subscribe()
                .with(caller -> caller.enter(http), failure -> refuse(http, failure));
    }

    /** The unread body is drained, so that a client still sending it gets to read the refusal. */
    private static void refuse(RoutingContext http, Throwable failure) {
        Problems.send(http.response(), failure);
        http.request().resume();
    }
}
