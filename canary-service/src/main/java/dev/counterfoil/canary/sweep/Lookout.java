package dev.counterfoil.canary.sweep;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Listing;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.probe.Accounts;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.canary.AccountState;
import dev.counterfoil.core.canary.Sighting;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One reading of some addresses on one chain. Calls block, and fail with {@link RpcFailure}. */
final class Lookout {
    private static final int LEAST_READ_AGAIN = 64;
    private static final Duration OLDEST_HEAD = Duration.ofMinutes(2);

    private static final Duration RECENT = Duration.ofMinutes(3);

    /** A long absence is made up in parts, each of which is committed. */
    private static final Duration LONGEST_SCAN = Duration.ofSeconds(10);

    private final Chain chain;
    private final List<Address> addresses;
    private final Map<Address, Token> listed;
    private final Map<Address, List<Log>> logs = new HashMap<>();
    private long widest = Long.MAX_VALUE;
    private boolean anyContract = true;
    private long readTo;

    final Instant began = Instant.now();
    final BlockHeader head;
    final Map<Address, AccountState> states;

    /** Reads their state at the head. */
    Lookout(Chain chain, List<Address> addresses) {
        this.chain = chain;
        this.addresses = addresses;
        this.listed =
                Listing.of(chain.profile()).tokens().stream().collect(Collectors.toMap(Token::address, token -> token));
        this.head = head(chain);
        this.states = Accounts.at(chain.rpc(), head, addresses, Priority.BACKGROUND)
                .await()
                .indefinitely();
    }

    /** A node that has stopped following its chain would show every canary as untouched. */
    static BlockHeader head(Chain chain) {
        BlockHeader head = chain.rpc().header(Rpc.LATEST, Priority.HEAD).await().indefinitely();
        if (!chain.profile().minesOnDemand() && head.time().plus(OLDEST_HEAD).isBefore(Instant.now())) {
            chain.rpc().turn();
            throw Code.UNAVAILABLE.because("the node's newest block is more than two minutes old");
        }
        return head;
    }

    /** How many blocks each reading goes back, for what a reorg has moved or a lagging node left out. */
    static long readAgain(Chain chain) {
        return Math.max(LEAST_READ_AGAIN, chain.profile().finalityDepth());
    }

    /** Reads the logs from a little before this block towards the head. What was read before a failure is kept. */
    void scan(long readBefore) {
        long reached = Math.min(readBefore, head.number());
        readTo = Math.max(-1, reached - readAgain(chain));
        // However long the past takes, or if it is gone for good, what has just happened must fire.
        long recent = head.number()
                - readAgain(chain)
                - RECENT.dividedBy(chain.profile().blockTime());
        for (long at = recent; recent > reached && at < head.number(); ) {
            at = readOn(at, head.number());
        }
        long end = recent > reached ? recent : head.number();
        while (readTo < reached) {
            readTo = readOn(readTo, end);
        }
        for (Instant deadline = Instant.now().plus(LONGEST_SCAN);
                readTo < end && Instant.now().isBefore(deadline); ) {
            readTo = readOn(readTo, end);
        }
        readTo = readTo == end ? head.number() : readTo;
    }

    /** Reads as far beyond a block as one call reaches, and gives the last block that is then read. */
    private long readOn(long after, long end) {
        long width = Math.min(end - after, Math.min(widest, chain.rpc().span()));
        try {
            read(filter -> chain.rpc().logsOnce(filter, after + 1, after + width, Priority.BACKGROUND));
            widest = Math.max(widest, 2 * width);
            return after + width;
        } catch (RpcFailure refusal) {
            if (refusal.kind() == Kind.TOO_LARGE && width == 1 && !anyContract) {
                // Anyone can fill a block with empty transfers. No limit on logs applies to its receipts.
                read(filter -> chain.rpc().logsFromReceipts(filter, after + 1, Priority.BACKGROUND));
                return after + 1;
            }
            adapt(refusal, width);
            return after;
        }
    }

    long readTo() {
        return readTo;
    }

    /** What the logs after this block show of the address. */
    List<Sighting> traces(Address address, long after) {
        return Traces.of(
                listed,
                address,
                logs.getOrDefault(address, List.of()).stream()
                        .filter(log -> log.block() > after)
                        .toList());
    }

    private void read(Function<LogFilter, Uni<List<Log>>> source) {
        List<Address> contracts = Stream.concat(listed.keySet().stream(), Stream.of(ChainProfile.PERMIT2))
                .toList();
        for (int position = 1; position <= 2; position++) {
            List<Bytes32> events = position == 1 ? Traces.EVENTS : List.of(TokenEvent.TRANSFER);
            LogFilter filter = anyContract
                    ? LogFilter.anywhere(events)
                    : LogFilter.of(contracts).topic(0, events);
            for (Log log :
                    source.apply(filter.party(position, addresses)).await().indefinitely()) {
                if (log.topics().size() > position) {
                    logs.computeIfAbsent(log.topics().get(position).address(), first -> new ArrayList<>())
                            .add(log);
                }
            }
        }
    }

    /** The client has already learnt from a range that was too wide. */
    private void adapt(RpcFailure refusal, long width) {
        if (anyContract && RpcFailure.is(refusal, Kind.TOO_LARGE, Kind.REFUSED, Kind.UNSUPPORTED)) {
            // Some nodes insist on a list of contracts, and a junk token can fill a block. Only noise is lost.
            anyContract = false;
        } else if (refusal.kind() == Kind.TOO_LARGE && width > 1) {
            widest = width / 2;
        } else if (refusal.kind() != Kind.RANGE_TOO_WIDE || width == 1) {
            if (refusal.kind() == Kind.PRUNED) {
                chain.rpc().turn();
            }
            throw refusal;
        }
    }
}
