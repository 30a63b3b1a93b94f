package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Notary;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Tile;
import dev.counterfoil.platform.access.Access;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.problem.Problem.Code;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

/** The log as C2SP tlog-tiles serves it. It shows digests only. */
@Path("/log")
@Tag(name = "Ledger")
public class LogResource {
    static final String TEXT = "text/plain; charset=utf-8";

    private final Published log;
    private final Notary notary;
    private final Access access;

    LogResource(Published log, Notary notary, Access access) {
        this.log = log;
        this.notary = notary;
        this.access = access;
    }

    @GET
    @Path("checkpoint")
    @Operation(summary = "The newest checkpoint, signed with Ed25519 and with ECDSA P-256")
    public Response checkpoint(HttpServerRequest request) {
        Session.await(access.admitReader(request));
        return Response.ok(log.checkpoint().signed(), TEXT)
                .header("Cache-Control", "no-cache")
                .build();
    }

    @GET
    @Path("keys")
    @Produces(TEXT)
    @Operation(summary = "The verifier keys, one a line")
    public String keys() {
        return NoteKey.text(notary.keys());
    }

    @GET
    @Path("tile/{path: .+}")
    @Operation(summary = "A tile of hashes, such as `0/x001/234.p/17`, or of entries, such as `entries/000`")
    public Response tile(HttpServerRequest request, @RestPath String path) {
        Session.await(access.admitReader(request));
        byte[] bytes = Tile.at(path)
                .flatMap(log::tile)
                .orElseThrow(() -> Code.NOT_FOUND.because("the published tree has no such tile"));
        // Under a new origin the same path can come to hold another tile, so none is cached for ever.
        return Response.ok(bytes, MediaType.APPLICATION_OCTET_STREAM)
                .header("Cache-Control", "max-age=3600")
                .build();
    }
}
