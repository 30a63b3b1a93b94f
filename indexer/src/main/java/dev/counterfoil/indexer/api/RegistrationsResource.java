package dev.counterfoil.indexer.api;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Binding;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.Progress;
import dev.counterfoil.index.Progress.Following;
import dev.counterfoil.index.Registrations;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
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
    private final Registrations registrations;
    private final Progress progress;

    @RegisterForReflection
    public record RegisteredAgents(
            List<RegisteredAgent> items, @Nullable String nextCursor, Progress.Registry registry) {}

    @RegisterForReflection
    public record RegisteredAgent(
            BigInteger id,
            Address owner,
            List<Address> wallets,
            @Nullable Untrusted name,
            @Nullable String slug,
            List<BoundWallet> bindings) {
        static RegisteredAgent of(Agent.Registered agent) {
            return new RegisteredAgent(
                    agent.tokenId(),
                    agent.owner(),
                    agent.wallets(),
                    agent.name(),
                    agent.slug(),
                    agent.bindings().stream().map(BoundWallet::of).toList());
        }
    }

    @RegisterForReflection
    public record BoundWallet(
            Binding.Role role,
            Address wallet,
            long fromBlock,
            @Nullable Long activeFromBlock,
            @Nullable Long untilBlock) {
        static BoundWallet of(Binding binding) {
            Long active = binding.activeFrom();
            Long until = binding.until();
            return new BoundWallet(
                    binding.role(),
                    binding.wallet(),
                    Binding.blockOf(binding.from()),
                    active == null ? null : Binding.blockOf(active),
                    until == null ? null : Binding.blockOf(until));
        }
    }

    RegistrationsResource(Lookup lookup, Registrations registrations, Progress progress) {
        this.lookup = lookup;
        this.registrations = registrations;
        this.progress = progress;
    }

    @GET
    @Operation(summary = "Registered agents by token id; until `registry.complete`, older ones are missing")
    @APIResponse(responseCode = "200", description = "A page of agents")
    @APIResponse(responseCode = "202", description = "No block is indexed yet")
    public Uni<RegisteredAgents> list(
            @RestQuery @Nullable String chain, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        long chainId = lookup.chain(chain).id();
        BigInteger after = Params.optional("cursor", cursor, RegistrationsResource::tokenId);
        int size = Page.limit(limit);
        return progress.following(chainId)
                .map(RegistrationsResource::registry)
                .chain(registry -> registrations.after(chainId, after, size + 1).map(rows -> {
                    var page = Page.of(rows, size, Agent.Registered::tokenId).map(RegisteredAgent::of);
                    return new RegisteredAgents(page.items(), page.nextCursor(), registry);
                }));
    }

    @GET
    @Path("{id}")
    @Operation(summary = "One registered agent, by token id, slug or bound wallet")
    @APIResponse(responseCode = "200", description = "The agent")
    @APIResponse(responseCode = "202", description = "Not found so far, and the registry is still backfilling")
    public Uni<RegisteredAgent> one(@RestPath String id, @RestQuery @Nullable String chain) {
        return lookup.agent(Caller.ANONYMOUS, lookup.chain(chain).id(), id)
                .map(agent -> RegisteredAgent.of((Agent.Registered) agent));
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
