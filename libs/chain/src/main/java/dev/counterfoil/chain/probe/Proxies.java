package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.facts.CodeTraits;
import dev.counterfoil.core.facts.CodeTraits.ProxySlot;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import io.smallrye.mutiny.Uni;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the code behind a proxy. */
final class Proxies {
    private final Rpc rpc;
    private final CodeBook book;

    Proxies(Rpc rpc, CodeBook book) {
        this.rpc = rpc;
        this.book = book;
    }

    /** The payee's own code, then the code that it is a clone of, then any that the payee's storage names. */
    Uni<List<CodeTraits>> layers(Address payee, CodeTraits own, Priority priority) {
        Address original = own.cloneOf();
        Uni<List<CodeTraits>> fixed = original == null
                ? Uni.createFrom().item(List.of(own))
                : book.at(original, priority).map(traits -> List.of(own, traits));
        return fixed.chain(
                outer -> Groups.each(outer.get(outer.size() - 1).slots(), slot -> behind(payee, slot, priority))
                        .map(named -> Stream.concat(
                                        outer.stream(), named.values().stream().flatMap(Optional::stream))
                                .toList()));
    }

    private Uni<Optional<CodeTraits>> behind(Address payee, ProxySlot slot, Priority priority) {
        return rpc.storage(payee, slot.slot(), Rpc.LATEST, priority)
                .map(Bytes32::address)
                .chain(named -> slot == ProxySlot.BEACON && !named.equals(Address.ZERO)
                        ? askBeacon(named, priority)
                        : Uni.createFrom().item(named))
                .chain(implementation -> implementation.equals(Address.ZERO)
                        ? Uni.createFrom().item(Optional.empty())
                        : book.at(implementation, priority).map(Optional::of));
    }

    private Uni<Address> askBeacon(Address beacon, Priority priority) {
        return rpc.call(beacon, Abi.call("implementation()"), Rpc.LATEST, priority)
                .map(result -> {
                    if (result.length < 32) {
                        throw new Unreadable("the proxy's beacon names no implementation");
                    }
                    return Address.of(Arrays.copyOfRange(result, 12, 32));
                });
    }
}
