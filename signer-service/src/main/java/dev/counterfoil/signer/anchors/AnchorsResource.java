package dev.counterfoil.signer.anchors;

import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.signer.gate.GateClient;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Anchors of the log on EVM chains. */
@Path("/api/pay/anchors")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Signer")
public class AnchorsResource {
    private final Pool pool;
    private final Chains chains;
    private final Anchors anchors;

    /** A transaction that the anchor wallet signed. It may never have been mined. */
    public record SignedAnchor(Address wallet, Bytes32 txHash) {}

    AnchorsResource(Pool pool, Chains chains, Anchors anchors) {
        this.pool = pool;
        this.chains = chains;
        this.anchors = anchors;
    }

    @POST
    @Operation(summary = "Post the log's newest checkpoint to a chain, and wait until it is mined (admin)")
    public Anchors.Anchored post(@Context RoutingContext http, @RestQuery @Nullable String chain) {
        Caller.of(http).require(Role.ADMIN);
        return anchors.post(chains.choose(chain), GateClient.credential(http));
    }

    @GET
    @Operation(summary = "Where to look on a chain for a log's anchors")
    public Uni<Page<SignedAnchor>> list(
            @RestQuery @Nullable String origin,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        int size = Page.limit(limit);
        return Sql.of("""
                        select a.* from pay.anchor a join pay.anchor_wallet w on w.address = a.wallet
                        where w.origin = $1 and a.chain_id = $2 and a.tx_hash > coalesce($3, ''::bytea)
                        order by a.tx_hash limit $4""")
                .with(
                        Params.required("origin", origin, text -> text.replace('\0', ' ')),
                        chains.choose(chain).profile().id())
                .with(Params.optional("cursor", cursor, Bytes32::parse), size + 1)
                .list(pool, row -> new SignedAnchor(Sql.address(row, "wallet"), Sql.word(row, "tx_hash")))
                .map(rows -> Page.of(rows, size, SignedAnchor::txHash));
    }
}
