package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.probe.Simulation.Target;
import dev.counterfoil.chain.probe.Survey.Sighting;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.facts.StateRules.Payment;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The second look at payees that have code: what a payment to each does, and any code that is not in the book. */
final class Inspection {
    /** As many as fit in 30 million gas when each burns all that it is given and has the largest code. */
    static final int CAPACITY = 25;

    /** A URL may lead to several nodes, or to another after an outage, so a refusal is not held against it for long. */
    private static final Duration ASK_AGAIN_AFTER = Duration.ofMinutes(1);

    private final Rpc rpc;
    private final CodeBook book;
    private Instant noOverridesUntil = Instant.MIN;

    Inspection(Rpc rpc, CodeBook book) {
        this.rpc = rpc;
        this.book = book;
    }

    Uni<Map<Sighting, Payment>> read(List<Sighting> payees, Priority priority) {
        return read(payees, null, priority);
    }

    /** At the block of this hash, or at the newest if it is null. */
    Uni<Map<Sighting, Payment>> read(List<Sighting> payees, @Nullable Bytes32 block, Priority priority) {
        return Groups.halving(payees, group -> simulate(group, block, priority));
    }

    private Uni<Map<Sighting, Payment>> simulate(List<Sighting> payees, @Nullable Bytes32 block, Priority priority) {
        if (Instant.now().isBefore(noOverridesUntil)) {
            return withoutSimulating(payees, priority);
        }
        var asked = new HashSet<Bytes32>();
        List<Target> targets = payees.stream()
                .map(seen ->
                        new Target(seen.payee(), unread(seen) && asked.add(seen.codeHash()) ? seen.source() : null))
                .toList();
        return Simulation.run(rpc, targets, book::add, block, priority)
                .onItemOrFailure()
                .transformToUni((left, failure) -> {
                    if (failure == null && left.isPresent()) {
                        return Uni.createFrom().item(payments(payees, left.get()));
                    } else if (failure == null || RpcFailure.is(failure, Kind.UNSUPPORTED, Kind.REFUSED)) {
                        noOverridesUntil = Instant.now().plus(ASK_AGAIN_AFTER);
                        return withoutSimulating(payees, priority);
                    }
                    return Uni.createFrom().failure(failure);
                });
    }

    private static Map<Sighting, Payment> payments(List<Sighting> payees, Map<Address, Boolean> left) {
        return payees.stream()
                .collect(Collectors.toMap(
                        seen -> seen,
                        seen -> Boolean.TRUE.equals(left.get(seen.payee())) ? Payment.SWEPT : Payment.NOT_SWEPT));
    }

    private Uni<Map<Sighting, Payment>> withoutSimulating(List<Sighting> payees, Priority priority) {
        var sources = new HashMap<Bytes32, Address>();
        payees.stream().filter(this::unread).forEach(seen -> sources.putIfAbsent(seen.codeHash(), seen.source()));
        return Groups.each(sources.values().stream().distinct().toList(), source -> book.download(source, priority))
                .replaceWith(Groups.same(payees, Payment.NOT_SIMULATED));
    }

    private boolean unread(Sighting seen) {
        return seen.codeHash() != null && book.find(seen.codeHash()) == null;
    }
}
