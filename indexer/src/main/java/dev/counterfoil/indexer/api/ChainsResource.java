package dev.counterfoil.indexer.api;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.index.Progress;
import dev.counterfoil.index.Progress.Backfill;
import dev.counterfoil.index.Progress.Following;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The chains that are followed, and how far. */
@Path("/api/index/chains")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class ChainsResource {
    private final Chains chains;
    private final Progress progress;

    /** All that follows the name is null until the node has answered once. */
    @RegisterForReflection
    public record IndexedChain(
            long id,
            String name,
            @Nullable Long head,
            @Nullable Long indexedBlock,
            @Nullable Long ageSeconds,
            Progress.@Nullable Registry registry,
            @Nullable Backfill backfill) {}

    ChainsResource(Chains chains, Progress progress) {
        this.chains = chains;
        this.progress = progress;
    }

    @GET
    @Operation(
            summary = "How far each chain is indexed",
            description =
                    "`backfill` is over the caller's enrolled wallets, over all for an admin, and null for others.")
    public Uni<Page<IndexedChain>> list(@Context RoutingContext http) {
        Caller caller = Caller.of(http);
        return Uni.join()
                .all(chains.all().stream()
                        .map(Chain::profile)
                        .map(chain -> describe(chain, caller))
                        .toList())
                .andFailFast()
                .map(all -> new Page<>(all, null));
    }

    private Uni<IndexedChain> describe(ChainProfile chain, Caller caller) {
        Uni<Optional<Backfill>> backfill = caller.is(Role.ADMIN) || caller.is(Role.OPERATOR) || caller.is(Role.AUDITOR)
                ? progress.backfill(chain.id(), caller.operatorId()).map(Optional::of)
                : Uni.createFrom().item(Optional.empty());
        return progress.following(chain.id())
                .chain(following -> backfill.map(wallets -> view(chain, following, wallets.orElse(null))));
    }

    private static IndexedChain view(ChainProfile chain, Optional<Following> following, @Nullable Backfill backfill) {
        return following
                .map(now -> new IndexedChain(
                        chain.id(),
                        chain.name(),
                        now.nodeHead(),
                        now.indexed().block(),
                        Math.max(
                                0,
                                Duration.between(now.indexed().freshAt(), Instant.now())
                                        .toSeconds()),
                        now.registry(),
                        backfill))
                .orElseGet(() -> new IndexedChain(chain.id(), chain.name(), null, null, null, null, backfill));
    }
}
