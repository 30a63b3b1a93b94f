package dev.counterfoil.indexer.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.level.AgentRecord;
import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.core.level.Rung;
import dev.counterfoil.core.record.RegistrationFile;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Binding;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A registration as anyone may see it.
 *
 * @param name from the chain, or else from the fetched document; the slug is only ever from the chain
 * @param paymentsMeasured false if one of L7 to L9 was not measured, so that the level may be too low
 * @param evidence for each of L0 to L9; left out of lists
 */
@RegisterForReflection(ignoreNested = false)
public record RegisteredAgent(
        BigInteger id,
        Address owner,
        List<Address> wallets,
        @Nullable Untrusted name,
        @Nullable String slug,
        int level,
        String levelDefinition,
        boolean paymentsMeasured,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Rung> evidence,
        RecordView record,
        List<BoundWallet> bindings) {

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

    static RegisteredAgent of(
            ChainProfile chain,
            Agent.Registered agent,
            AgentRecord record,
            int level,
            boolean paymentsMeasured,
            @Nullable List<Rung> evidence) {
        var itself = new RegistrationFile.Pointer(
                chain.id(), Objects.requireNonNull(chain.registries()).identity(), agent.tokenId());
        return new RegisteredAgent(
                agent.tokenId(),
                agent.owner(),
                agent.wallets(),
                agent.name() != null || record.file() == null
                        ? agent.name()
                        : record.file().name(),
                agent.slug(),
                level,
                Ladder.DEFINITION,
                paymentsMeasured,
                evidence,
                RecordView.of(record, itself),
                agent.bindings().stream().map(BoundWallet::of).toList());
    }
}
