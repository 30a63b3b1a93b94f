package dev.counterfoil.blast.measure;

import static dev.counterfoil.chain.TokenEvent.APPROVAL;
import static dev.counterfoil.chain.TokenEvent.PERMIT2_APPROVAL;
import static dev.counterfoil.chain.TokenEvent.PERMIT2_PERMIT;

import dev.counterfoil.chain.Listing;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.blast.Lead.Via;
import dev.counterfoil.core.blast.Stretch;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.problem.Problem;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads many wallets' approval logs together, newest first, until the chain's first block or the end of its effort. It
 * cannot stop at a wallet's first transaction, since a signed permit approves without one.
 */
final class LogScan {
    private static final List<Bytes32> EVENTS = List.of(APPROVAL, PERMIT2_APPROVAL, PERMIT2_PERMIT);
    private static final String SPENT = "one measurement reads only so many blocks; the next goes on from here";

    private final Rpc rpc;
    private final Listing listing;
    private final Effort effort;
    private final Instant deadline;
    private long widest = Long.MAX_VALUE;
    private boolean allTokens = true;

    LogScan(Rpc rpc, Listing listing, Effort effort) {
        this.rpc = rpc;
        this.listing = listing;
        this.effort = effort;
        this.deadline = Instant.now().plus(effort.scanTime());
    }

    /** Blocks. Gives the reason why any trail that still wants blocks did not get them. */
    String follow(List<Trail> trails) {
        for (int call = 0; call < effort.scanCalls(); call++) {
            Duration left = Duration.between(Instant.now(), deadline);
            List<Trail> open =
                    trails.stream().filter(trail -> trail.wanted().length() > 0).toList();
            if (open.isEmpty() || left.toMillis() <= 0) {
                break;
            }
            Stretch blocks = next(open);
            try {
                read(
                        blocks,
                        open.stream()
                                .filter(trail -> trail.wanted().to() >= blocks.from())
                                .toList(),
                        left);
            } catch (RpcFailure refusal) {
                if (!adapt(refusal, blocks.length())) {
                    return String.valueOf(refusal.getMessage());
                }
            } catch (Problem outOfTime) {
                break;
            }
        }
        return SPENT;
    }

    /** From the highest block that is wanted, as far down as one call reaches and someone within its reach wants. */
    private Stretch next(List<Trail> open) {
        long top = open.stream().mapToLong(trail -> trail.wanted().to()).max().orElseThrow();
        long reach = top - Math.min(widest, rpc.span()) + 1;
        long lowest = open.stream()
                .map(Trail::wanted)
                .filter(wanted -> wanted.to() >= reach)
                .mapToLong(Stretch::from)
                .min()
                .orElseThrow();
        return new Stretch(Math.max(reach, lowest), top);
    }

    private void read(Stretch blocks, List<Trail> party, Duration patience) {
        List<Address> contracts = Stream.concat(listing.tokens().stream().map(Token::address), Stream.of(Lead.PERMIT2))
                .toList();
        LogFilter filter = (allTokens
                        ? LogFilter.anywhere(EVENTS)
                        : LogFilter.of(contracts).topic(0, EVENTS))
                .party(1, party.stream().map(trail -> trail.wallet).distinct().toList());
        List<Log> logs = Waiting.atMost(patience, rpc.logsOnce(filter, blocks.from(), blocks.to(), effort.logs()));
        Map<Address, List<Lead>> found = new HashMap<>();
        for (int i = logs.size() - 1; i >= 0; i--) {
            Log log = logs.get(i);
            lead(log)
                    .ifPresent(lead -> found.computeIfAbsent(log.topics().get(1).address(), first -> new ArrayList<>())
                            .add(lead));
        }
        party.forEach(trail -> trail.took(blocks, found.getOrDefault(trail.wallet, List.of()), allTokens));
    }

    /** Whether asking in another way may help. The client has already learnt from a range that was too wide. */
    private boolean adapt(RpcFailure refusal, long width) {
        if (refusal.kind() == Kind.RANGE_TOO_WIDE) {
            return width > 1;
        } else if (refusal.kind() == Kind.TOO_LARGE && width > 1) {
            widest = Math.min(width / 2, refusal.hint().orElse(width));
            return true;
        } else if (allTokens && RpcFailure.is(refusal, Kind.TOO_LARGE, Kind.REFUSED, Kind.UNSUPPORTED, Kind.PRUNED)) {
            // Some nodes insist on a list of contracts, and a junk token can fill a block with logs.
            allTokens = false;
            widest = Long.MAX_VALUE;
            return true;
        }
        return false;
    }

    /** An approval of nothing opens nothing, and on some tokens anyone can have one logged in a wallet's name. */
    private static Optional<Lead> lead(Log log) {
        List<Bytes32> topics = log.topics();
        if (log.address().equals(Lead.PERMIT2)) {
            byte[] data = log.bytes();
            return topics.size() == 4 && data.length >= 32 && new BigInteger(1, data, 0, 32).signum() > 0
                    ? Optional.of(
                            new Lead(topics.get(2).address(), topics.get(3).address(), Via.PERMIT2))
                    : Optional.empty();
        }
        return TokenEvent.of(log).orElse(null) instanceof TokenEvent.Approval approval
                        && approval.units().signum() > 0
                ? Optional.of(new Lead(log.address(), approval.spender(), Via.ERC20))
                : Optional.empty();
    }
}
