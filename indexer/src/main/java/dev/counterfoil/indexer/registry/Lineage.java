package dev.counterfoil.indexer.registry;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Binding;
import dev.counterfoil.index.Binding.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who has held one registration and which wallet it has named, worked out from its events. */
final class Lineage {
    private final RegistryEvent mint;
    private final List<Binding> ended = new ArrayList<>();
    private RegistryEvent lastTransfer;
    private Binding holder;
    private @Nullable Binding agentWallet;
    private boolean nextWalletIsStale;

    private Lineage(RegistryEvent mint) {
        this.mint = mint;
        this.lastTransfer = mint;
        this.holder = received(mint);
    }

    /**
     * Empty until the mint is among the events, which are in order. Backfill goes from new to old, so once the mint is
     * there, so is everything after it.
     */
    static Optional<Lineage> of(List<RegistryEvent> events) {
        Lineage lineage = null;
        for (RegistryEvent event : events) {
            if (lineage != null) {
                lineage.apply(event);
            } else if (event.kind() == RegistryEvent.Kind.TRANSFER && Address.ZERO.equals(event.actor())) {
                lineage = new Lineage(event);
            }
        }
        return Optional.ofNullable(lineage);
    }

    RegistryEvent mint() {
        return mint;
    }

    Address owner() {
        return holder.wallet();
    }

    List<Binding> bindings() {
        return Stream.concat(ended.stream(), Stream.of(holder, agentWallet).filter(Objects::nonNull))
                .sorted(Comparator.comparingLong(Binding::from))
                .toList();
    }

    private void apply(RegistryEvent event) {
        switch (event.kind()) {
            case TRANSFER -> transfer(event);
            case REGISTERED -> {
                // A contract can pass the token on from inside the mint. The registry then goes on to log the
                // registrant as agent wallet, although the transfer has already cleared that.
                nextWalletIsStale = !lastTransfer.equals(mint);
                written(event);
            }
            case WALLET_SET -> walletSet(event);
            case URI_UPDATED, METADATA_SET -> written(event);
        }
    }

    private void transfer(RegistryEvent event) {
        clearWallet(event);
        if (owner().equals(event.address())) {
            activate(event);
        } else {
            ended.add(until(holder, event));
            holder = received(event);
        }
        lastTransfer = event;
    }

    /** Clearing the wallet is no act of the holder's: it also happens when an unwanted token is sent away. */
    private void walletSet(RegistryEvent event) {
        Address wallet = event.address();
        if (nextWalletIsStale && event.txHash().equals(mint.txHash())) {
            nextWalletIsStale = false;
        } else if (wallet == null) {
            clearWallet(event);
        } else {
            written(event);
            if (agentWallet == null || !agentWallet.wallet().equals(wallet)) {
                clearWallet(event);
                // In force at once, since the registry demands the wallet's own signature.
                agentWallet = new Binding(Role.AGENT_WALLET, wallet, event.position(), event.position(), null);
            }
        }
    }

    /** Only the holder or whom it approved can write, except in the transaction that delivers the token. */
    private void written(RegistryEvent event) {
        if (owner().equals(event.actor()) || !event.txHash().equals(lastTransfer.txHash())) {
            activate(event);
        }
    }

    private void activate(RegistryEvent event) {
        if (holder.activeFrom() == null) {
            holder = new Binding(Role.OWNER, owner(), holder.from(), event.position(), null);
        }
    }

    private void clearWallet(RegistryEvent event) {
        if (agentWallet != null) {
            ended.add(until(agentWallet, event));
            agentWallet = null;
        }
    }

    private static Binding received(RegistryEvent transfer) {
        return new Binding(Role.OWNER, Objects.requireNonNull(transfer.address()), transfer.position(), null, null);
    }

    private static Binding until(Binding binding, RegistryEvent end) {
        return new Binding(binding.role(), binding.wallet(), binding.from(), binding.activeFrom(), end.position());
    }
}
