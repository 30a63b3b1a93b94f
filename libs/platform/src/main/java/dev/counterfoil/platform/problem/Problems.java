package dev.counterfoil.platform.problem;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.CompositeException;
import io.vertx.core.VertxException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.impl.NoStackTraceThrowable;
import io.vertx.pgclient.PgException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.util.Set;
import org.jboss.logging.Logger;

/** Turns every failure into a problem document. What we did not foresee is logged, and never shown. */
@Provider
public class Problems implements ExceptionMapper<Throwable> {
    public static final int LARGEST_BODY = 1024 * 1024;

    private static final Logger LOG = Logger.getLogger(Problems.class);

    /** SQLSTATE classes that pass: connection, rollback, resources, locks, shutdown, I/O, and a lapsed transaction. */
    private static final Set<String> PASSING = Set.of("08", "25", "40", "53", "55", "57", "58");

    @Override
    public Response toResponse(Throwable failure) {
        Problem problem = of(failure);
        var response = Response.status(problem.status()).entity(Json.write(problem.document()));
        problem.headers().forEach(response::header);
        return response.build();
    }

    /** Answers a request that never reached a resource. */
    public static void send(HttpServerResponse response, Throwable failure) {
        Problem problem = of(failure);
        problem.headers().forEach(response::putHeader);
        response.setStatusCode(problem.status()).end(Buffer.buffer(Json.write(problem.document())));
    }

    public static Problem tooLarge() {
        return Code.BODY_TOO_LARGE.because("the request body is larger than the limit of " + LARGEST_BODY + " bytes");
    }

    public static Problem of(Throwable failure) {
        if (failure instanceof Problem problem) {
            return problem;
        } else if (failure instanceof InvalidInput invalid) {
            return Code.INVALID_REQUEST.because(String.valueOf(invalid.getMessage()));
        } else if (failure instanceof CompositeException several) {
            return of(several.getCauses().get(0));
        } else if (failure instanceof WebApplicationException http
                && http.getResponse().getStatus() < 500) {
            return ofRouting(http.getResponse().getStatus());
        } else if (isOutage(failure)) {
            LOG.debug("The database did not answer", failure);
            return Code.UNAVAILABLE.because("the database did not answer; try again");
        }
        LOG.error("A request failed", failure);
        return Code.INTERNAL.because("something went wrong here; the server's log has the cause");
    }

    private static Problem ofRouting(int status) {
        return switch (status) {
            case 404 -> Code.NOT_FOUND.because("there is no such endpoint; /q/openapi lists them");
            case 405 -> Code.METHOD_NOT_ALLOWED.because("this endpoint takes another method; see /q/openapi");
            case 406 -> Code.NOT_ACCEPTABLE.because("Accept: allow application/json");
            case 413 -> tooLarge();
            default -> Code.INVALID_REQUEST.because("a header or the path is malformed; send JSON as application/json");
        };
    }

    private static boolean isOutage(Throwable failure) {
        return failure instanceof PgException refused
                ? PASSING.contains(refused.getSqlState().substring(0, 2))
                : failure instanceof IOException
                        || failure instanceof VertxException
                        || failure instanceof NoStackTraceThrowable;
    }
}
