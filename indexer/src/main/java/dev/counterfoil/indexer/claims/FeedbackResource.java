package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.claims.Outcome;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.indexer.claims.Feedbacks.Place;
import dev.counterfoil.indexer.claims.History.RecordedVerdict;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Feedback as it was logged, with the verdict on its claim. Values are never summed: each tag has its own scale. */
@Path("/api/index/feedback")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class FeedbackResource {
    private final Lookup lookup;
    private final Feedbacks feedbacks;
    private final History history;

    /** The parameters of the list. */
    public record FeedbackQuery(
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String client,
            @RestQuery @Nullable String outcome,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {}

    /** The log of one feedback. */
    public record FeedbackLog(
            @RestPath String block,
            @RestPath("log_index") String logIndex,
            @RestQuery @Nullable String chain) {
        Place place() {
            return new Place(
                    Params.required("block", block, Long::valueOf),
                    Params.required("log_index", logIndex, Integer::valueOf));
        }
    }

    /** It is complete once the registries have been read from their first block, with no gap left open. */
    @RegisterForReflection
    public record FeedbackList(
            List<FeedbackView> items, @Nullable String nextCursor, boolean complete) {}

    @RegisterForReflection
    public record FeedbackDetail(
            FeedbackView feedback, Page<FeedbackView.Response> responses, Page<RecordedVerdict> history) {}

    FeedbackResource(Lookup lookup, Feedbacks feedbacks, History history) {
        this.lookup = lookup;
        this.feedbacks = feedbacks;
        this.history = history;
    }

    @GET
    @Operation(summary = "A registration's feedback, oldest first, each with the verdict on its claim")
    @APIResponse(
            responseCode = "200",
            description = "A page. Filtered by outcome, it may be short and still have a next")
    @APIResponse(responseCode = "202", description = "The registry's backfill has not reached this agent")
    public Uni<FeedbackList> list(@BeanParam FeedbackQuery query) {
        long chainId = lookup.chain(query.chain()).id();
        String reference = Params.required("agent", query.agent(), text -> text);
        var client = Params.optional(
                "client", query.client(), text -> Account.parse(text).address());
        Outcome outcome = Params.optional("outcome", query.outcome(), FeedbackResource::outcome);
        Place after = after(query.cursor());
        int size = Page.limit(query.limit());
        return feedbacks.isComplete(chainId).chain(complete -> lookup.registration(chainId, reference)
                .map(agent -> new Feedbacks.Filter(chainId, agent.tokenId(), client, outcome))
                .chain(filter -> feedbacks.of(filter, after, size))
                .map(page -> new FeedbackList(page.items(), page.nextCursor(), complete)));
    }

    @GET
    @Path("{block}/{log_index}")
    @Operation(summary = "One feedback, with the first page of its responses and of its claim's history")
    public Uni<FeedbackDetail> one(@BeanParam FeedbackLog log) {
        long chainId = lookup.chain(log.chain()).id();
        int size = Page.limit(null);
        return find(chainId, log.place()).chain(feedback -> Uni.combine()
                .all()
                .unis(feedbacks.responses(chainId, log.place(), Place.START, size), history(feedback.claimId(), size))
                .with((responses, verdicts) -> new FeedbackDetail(feedback, responses, verdicts)));
    }

    @GET
    @Path("{block}/{log_index}/responses")
    @Operation(summary = "What anyone appended to a feedback, oldest first")
    public Uni<Page<FeedbackView.Response>> responses(
            @BeanParam FeedbackLog log, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        long chainId = lookup.chain(log.chain()).id();
        Place after = after(cursor);
        int size = Page.limit(limit);
        return find(chainId, log.place()).chain(() -> feedbacks.responses(chainId, log.place(), after, size));
    }

    private Uni<FeedbackView> find(long chainId, Place place) {
        return feedbacks
                .at(chainId, place)
                .map(found -> found.orElseThrow(
                        () -> Code.NOT_FOUND.because("no feedback is indexed at that block and log index")));
    }

    private Uni<Page<RecordedVerdict>> history(@Nullable Bytes32 claim, int size) {
        return claim == null
                ? Uni.createFrom().item(new Page<RecordedVerdict>(List.of(), null))
                : history.of(claim, History.START, size);
    }

    private static Place after(@Nullable String cursor) {
        return Objects.requireNonNullElse(Params.optional("cursor", cursor, Place::ofCursor), Place.START);
    }

    private static Outcome outcome(String text) {
        return Arrays.stream(Outcome.values())
                .filter(outcome -> outcome.name().toLowerCase(Locale.ROOT).equals(text))
                .findFirst()
                .orElseThrow(() -> new InvalidInput("expected true, false, no_claim or unknown"));
    }
}
