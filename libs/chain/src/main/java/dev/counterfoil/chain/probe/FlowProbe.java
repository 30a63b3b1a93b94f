package dev.counterfoil.chain.probe;

import static dev.counterfoil.core.facts.PayeeDefinition.SCAN_BLOCKS_ON_DEMAND;
import static dev.counterfoil.core.facts.PayeeDefinition.SCAN_HEADERS;
import static dev.counterfoil.core.facts.PayeeDefinition.SCAN_SECONDS;
import static dev.counterfoil.core.facts.PayeeDefinition.measured;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.TokenEvent.Transfer;
import dev.counterfoil.chain.probe.Coalescer.Shape;
import dev.counterfoil.chain.probe.TransferScan.Trail;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.facts.Movements;
import dev.counterfoil.core.facts.Movements.Movement;
import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Forwarding, swaps and funding. One scan serves a whole group of payees, and at most two run at a time. */
public final class FlowProbe {
    /** Well within the 1,000 topics that nodes take. */
    private static final int GROUP_SIZE = 200;

    private final ChainProfile profile;
    private final Rpc rpc;
    private final List<Address> dollarTokens;
    private final Coalescer<Address, PayeeFlows> singly;
    private final Coalescer<Address, PayeeFlows> inBulk;

    /** Where and when a scan began. */
    private record Start(BlockHeader head, Instant at) {}

    public FlowProbe(ChainProfile profile, Rpc rpc) {
        this.profile = profile;
        this.rpc = rpc;
        dollarTokens = profile.tokens().stream()
                .filter(Token::dollar)
                .map(Token::address)
                .toList();
        singly = new Coalescer<>(rpc.thread(), new Shape(GROUP_SIZE, 1), this::measure);
        inBulk = new Coalescer<>(rpc.thread(), new Shape(GROUP_SIZE, 1), this::measure);
    }

    public Uni<PayeeFlows> one(Address payee) {
        return orNotMeasured(singly.ask(payee));
    }

    public Uni<Map<Address, PayeeFlows>> many(List<Address> payees) {
        return Groups.inTurn(payees, GROUP_SIZE, group -> Groups.each(group, payee -> orNotMeasured(inBulk.ask(payee)))
                .runSubscriptionOn(rpc.thread()));
    }

    private Uni<Map<Address, PayeeFlows>> measure(List<Address> payees) {
        Instant at = Instant.now();
        long window = profile.minesOnDemand()
                ? SCAN_BLOCKS_ON_DEMAND
                : Math.max(1, Duration.ofSeconds(SCAN_SECONDS).dividedBy(profile.blockTime()));
        return rpc.header(Rpc.LATEST, Priority.BACKGROUND).chain(head -> {
            long oldest = Math.max(0, head.number() - window + 1);
            return TransferScan.run(rpc, dollarTokens, payees, oldest, head.number())
                    .chain(trails -> Groups.each(
                            payees,
                            payee -> orNotMeasured(
                                    flows(payee, Objects.requireNonNull(trails.get(payee)), new Start(head, at)))));
        });
    }

    private Uni<PayeeFlows> flows(Address payee, Trail trail, Start start) {
        long head = start.head().number();
        if (trail.from > head) {
            return Uni.createFrom()
                    .failure(new Unreadable("the node would not give its transfers in the newest block"));
        }
        List<Long> untimed = trail.logs.stream()
                .filter(log -> log.time() == null && profile.minesOnDemand())
                .map(Log::block)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        long from = untimed.size() > SCAN_HEADERS ? untimed.get(SCAN_HEADERS) + 1 : trail.from;
        String method = "transfers in blocks " + from + "-" + head;
        return rpc.headers(untimed.stream().limit(SCAN_HEADERS).toList(), Priority.BACKGROUND)
                .map(headers -> new Movements(payee, movements(trail, from, headers, start.head())))
                .chain(moves -> venues(moves)
                        .map(venues -> measured(moves.swaps(venues), method, start.at(), head))
                        .onFailure()
                        .recoverWithItem(failure -> new Measurement.NotMeasured<>(Unreadable.why(failure)))
                        .map(swaps -> new PayeeFlows(
                                measured(moves.forwarding(), method, start.at(), head),
                                swaps,
                                measured(moves.funding(), method, start.at(), head))));
    }

    private List<Movement> movements(Trail trail, long from, Map<Long, BlockHeader> headers, BlockHeader head) {
        var movements = new ArrayList<Movement>();
        for (Log log : trail.logs.stream().sorted(Log.CHAIN_ORDER).toList()) {
            Token token = profile.token(log.address()).filter(Token::dollar).orElse(null);
            if (log.block() >= from && token != null && TokenEvent.of(log).orElse(null) instanceof Transfer sent) {
                Usd amount = Usd.ofUnits(sent.units(), token.decimals());
                movements.add(new Movement(sent.from(), sent.to(), amount, time(log, headers, head), log.txHash()));
            }
        }
        return movements;
    }

    /** Minutes are all that matter here, so where blocks are regular no header is worth a call. */
    private Instant time(Log log, Map<Long, BlockHeader> headers, BlockHeader head) {
        BlockHeader header = headers.get(log.block());
        if (log.time() != null) {
            return log.time();
        } else if (header != null) {
            return header.time();
        }
        return head.time().minus(profile.blockTime().multipliedBy(head.number() - log.block()));
    }

    private Uni<Set<Address>> venues(Movements moves) {
        return Groups.each(moves.exitsToExamine(), this::swapped).map(examined -> examined.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(exit -> exit.getKey().to())
                .collect(Collectors.toSet()));
    }

    /** A pool logs the swap itself, and a router hands the tokens to one that does. */
    private Uni<Boolean> swapped(Movement exit) {
        return rpc.receipt(exit.txHash(), Priority.BACKGROUND).map(receipt -> {
            List<TokenEvent> events = receipt
                    .orElseThrow(() -> new Unreadable("the node has no receipt for one of its transfers"))
                    .logs()
                    .stream()
                    .flatMap(log -> TokenEvent.of(log).stream())
                    .toList();
            Set<TokenEvent> logged = Set.copyOf(events);
            return logged.contains(new TokenEvent.Swap(exit.to()))
                    || events.stream()
                            .anyMatch(event -> event instanceof Transfer onward
                                    && onward.from().equals(exit.to())
                                    && logged.contains(new TokenEvent.Swap(onward.to())));
        });
    }

    private static Uni<PayeeFlows> orNotMeasured(Uni<PayeeFlows> flows) {
        return flows.onFailure().recoverWithItem(failure -> PayeeFlows.notMeasured(Unreadable.why(failure)));
    }
}
