package dev.counterfoil.indexer.api;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Asks;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.Progress;
import dev.counterfoil.index.Progress.Following;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.quarkus.runtime.annotations.RegisterForReflection;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The identity registry's agents. Every caller gets the same answer. */
@Path("/api/index/agents")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class RegistrationsResource {
    private final Lookup lookup;
    private final Chains chains;
    private final AgentPages pages;
    private final Progress progress;
    private final Asks asks;

    @RegisterForReflection
    public record RegisteredAgents(
            List<RegisteredAgent> items, @Nullable String nextCursor, Progress.Registry registry) {}

    RegistrationsResource(Lookup lookup, Chains chains, AgentPages pages, Progress progress, Asks asks) {
        this.lookup = lookup;
        this.chains = chains;
        this.pages = pages;
        this.progress = progress;
        this.asks = asks;
    }

    @GET
    @Operation(summary = "Registered agents by token id; until `registry.complete`, older ones are missing")
    @APIResponse(responseCode = "200", description = "A page of agents")
    @APIResponse(responseCode = "202", description = "No block is indexed yet")
    public RegisteredAgents list(
            @RestQuery @Nullable String chain,
            @RestQuery("min_level") @Nullable String minLevel,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        Chain chosen = chains.choose(chain);
        Integer least = Params.optional("min_level", minLevel, RegistrationsResource::level);
        BigInteger after = Params.optional("cursor", cursor, RegistrationsResource::tokenId);
        int size = Page.limit(limit);
        Progress.Registry registry =
                registry(await(progress.following(chosen.profile().id())));
        Page<RegisteredAgent> page = least == null || least == 0
                ? pages.all(chosen, after, size)
                : pages.atLeast(chosen, least, after, size);
        return new RegisteredAgents(page.items(), page.nextCursor(), registry);
    }

    @GET
    @Path("{id}")
    @Operation(summary = "One registered agent, by token id, slug or bound wallet, with the evidence for its level")
    @APIResponse(responseCode = "200", description = "The agent")
    @APIResponse(responseCode = "202", description = "Not found so far, and the registry is still backfilling")
    public RegisteredAgent one(@RestPath String id, @RestQuery @Nullable String chain) {
        Chain chosen = chains.choose(chain);
        var agent = (Agent.Registered)
                await(lookup.agent(Caller.ANONYMOUS, chosen.profile().id(), id));
        // This gets its payments measured. With no place to spare they are not, which the answer says.
        await(asks.fileIfSpare(agent));
        return pages.one(chosen, agent.tokenId())
                .orElseThrow(() -> Code.NOT_INDEXED_YET.because("this registration is being indexed again; ask again"));
    }

    private static int level(String text) {
        if (!text.matches("[0-9]")) {
            throw new InvalidInput("a level is a whole number from 0 to 9");
        }
        return Integer.parseInt(text);
    }

    private static Progress.Registry registry(Optional<Following> following) {
        Progress.Registry registry = following
                .orElseThrow(() -> Code.NOT_INDEXED_YET.because("no block of this chain is indexed yet; ask again"))
                .registry();
        if (registry == null) {
            throw Code.NOT_FOUND.because("this chain has no registry, or counterfoil.index.registry is off");
        }
        return registry;
    }

    private static BigInteger tokenId(String text) {
        if (!text.matches("[0-9]{1,78}")) {
            throw new InvalidInput("pass the next_cursor of the page before");
        }
        return new BigInteger(text);
    }
}
