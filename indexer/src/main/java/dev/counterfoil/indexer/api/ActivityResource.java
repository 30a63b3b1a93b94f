package dev.counterfoil.indexer.api;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.index.Approvals;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.Payments;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What an agent's wallets have done, within the coverage that the caller may see. */
@Path("/api/index")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class ActivityResource {
    private static final String BACKFILLING = "The history is still backfilling; `partial=true` gives what is in";

    private static final List<String> APPROVALS_UNSEEN = List.of(
            "An allowance in a token that logs no Approval is invisible here.",
            "So is one in a token that is not listed for this chain, or one set before coverage.since.",
            "So is a permit that was signed but not yet submitted.",
            "Spending lowers an allowance without a log, so an amount is what was granted, not what is left.");

    private final Lookup lookup;
    private final Payments payments;
    private final Approvals approvals;

    /** The parameters that both lists take. */
    public record Query(
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String partial,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        @Nullable
        Long after() {
            return Params.optional("cursor", cursor, Long::valueOf);
        }

        boolean takesPartial() {
            return Params.flag("partial", partial);
        }
    }

    @RegisterForReflection
    public record PaymentList(
            List<PaymentView> items, @Nullable String nextCursor, Coverage coverage, String definition) {}

    @RegisterForReflection
    public record ApprovalList(
            List<ApprovalView> items, @Nullable String nextCursor, Coverage coverage, List<String> doesNotClaim) {}

    ActivityResource(Lookup lookup, Payments payments, Approvals approvals) {
        this.lookup = lookup;
        this.payments = payments;
        this.approvals = approvals;
    }

    @GET
    @Path("payments")
    @Operation(summary = "An agent's transfers out and in, oldest first; each one out is counted or has an exclusion")
    @APIResponse(responseCode = "200", description = "A page of transfers")
    @APIResponse(responseCode = "202", description = BACKFILLING)
    public Uni<PaymentList> payments(@Context RoutingContext http, @BeanParam Query query) {
        long chainId = lookup.chain(query.chain()).id();
        Long after = query.after();
        int size = Page.limit(query.limit());
        return covered(http, chainId, query).chain(found -> payments.transfers(found.agent(), chainId, after, size + 1)
                .map(rows -> Page.of(rows, size, Transfer::position).map(PaymentView::of))
                .map(page -> new PaymentList(page.items(), page.nextCursor(), found.coverage(), Payments.DEFINITION)));
    }

    @GET
    @Path("approvals")
    @Operation(summary = "The ERC-20 and Permit2 allowances that an agent's wallets were logged setting, oldest first")
    @APIResponse(responseCode = "200", description = "A page of approvals")
    @APIResponse(responseCode = "202", description = BACKFILLING)
    public Uni<ApprovalList> approvals(@Context RoutingContext http, @BeanParam Query query) {
        long chainId = lookup.chain(query.chain()).id();
        Long after = query.after();
        int size = Page.limit(query.limit());
        return covered(http, chainId, query).chain(found -> approvals
                .of(found.agent(), chainId, after, size + 1)
                .map(rows -> Page.of(rows, size, Approvals.Approval::position).map(ApprovalView::of))
                .map(page -> new ApprovalList(page.items(), page.nextCursor(), found.coverage(), APPROVALS_UNSEEN)));
    }

    private Uni<Lookup.Found> covered(RoutingContext http, long chainId, Query query) {
        String reference = Params.required("agent", query.agent(), text -> text);
        return lookup.covered(Caller.of(http), chainId, reference, query.takesPartial());
    }
}
