package dev.counterfoil.blast.measure;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.blast.BlastConfig;
import dev.counterfoil.blast.store.Known;
import dev.counterfoil.blast.store.Measured;
import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.chain.Listing;
import dev.counterfoil.chain.probe.WalletProbe;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.blast.Assessment.Moment;
import dev.counterfoil.core.blast.WalletState;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.ApprovalFeed;
import dev.counterfoil.index.ApprovalFeed.Held;
import dev.counterfoil.index.Head;
import dev.counterfoil.index.Heads;
import dev.counterfoil.platform.problem.Problem;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Measures wallets, all at one block. Its methods block, and throw a 503 {@link Problem} if the node fails them. */
@Singleton
@Startup
public class Gauge {
    private final ApprovalFeed approvals;
    private final Heads heads;
    private final Map<Long, Instruments> byChain = new HashMap<>();

    private record Instruments(Chain chain, Listing listing, WalletProbe probe) {}

    Gauge(Chains chains, ApprovalFeed approvals, Heads heads, BlastConfig config) {
        this.approvals = approvals;
        this.heads = heads;
        for (Chain chain : chains.all()) {
            Listing listing = Listings.of(chain.profile(), config.chains());
            byChain.put(chain.profile().id(), new Instruments(chain, listing, new WalletProbe(listing, chain.rpc())));
        }
    }

    /** There must be some wallets, and they must be all public or all enrolled. The results are in their order. */
    public List<Measured> measure(long chainId, List<Known> wallets, Effort effort) {
        // The index is read first, so that a block which lacks one of its approvals is known to lag.
        long indexed = await(heads.of(chainId)).map(Head::block).orElse(0L);
        List<Address> addresses = wallets.stream().map(Known::wallet).toList();
        Map<Address, Held> held =
                await(approvals.held(chainId, wallets.get(0).holder().scope(), addresses));
        Supplier<List<Measured>> attempt = () -> atHead(instruments(chainId), wallets, held, indexed, effort);
        return ofNode(() -> {
            try {
                return attempt.get();
            } catch (RpcFailure failure) {
                if (RpcFailure.is(failure, Kind.UNAVAILABLE, Kind.RATE_LIMITED)) {
                    throw failure;
                }
                // A reorg may have taken the block. Nothing that was read of it is kept.
                return attempt.get();
            }
        });
    }

    /** Returns if the chain's node answers. */
    public void reach(long chainId, Effort effort) {
        ofNode(() -> head(instruments(chainId).chain().rpc(), effort));
    }

    private static List<Measured> atHead(
            Instruments with, List<Known> wallets, Map<Address, Held> held, long indexed, Effort effort) {
        Rpc rpc = with.chain().rpc();
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        BlockHeader head = head(rpc, effort);

        List<Trail> trails = wallets.stream()
                .map(known -> new Trail(known.wallet(), known.memory(), head.number(), with.listing()::lists))
                .toList();
        String stopped = new LogScan(rpc, with.listing(), effort).follow(trails);
        long finalBlock = head.number() - with.chain().profile().finalityDepth();
        boolean allIndexed =
                with.chain().profile().tokens().containsAll(with.listing().tokens());
        List<Findings> findings = IntStream.range(0, wallets.size())
                .mapToObj(i -> Findings.of(
                        wallets.get(i), held.get(wallets.get(i).wallet()), allIndexed, trails.get(i), finalBlock))
                .toList();

        List<WalletProbe.Request> requests = findings.stream()
                .map(each -> new WalletProbe.Request(
                        each.known().wallet(), each.memory().leads().all()))
                .toList();
        List<WalletState> states =
                Waiting.atMost(effort.patience(), with.probe().read(requests, head, effort.state()));
        List<Long> firstBlocks = findings.stream()
                .filter(Findings::lacksTime)
                .map(each -> each.listed().from())
                .toList();
        Map<Long, BlockHeader> headers = Waiting.atMost(effort.patience(), rpc.headers(firstBlocks, effort.state()));

        long behind = Math.max(0, indexed - head.number());
        var at = new Moment(with.chain().profile().id(), head.number(), head.hash(), head.time(), now, behind);
        return IntStream.range(0, wallets.size())
                .mapToObj(i -> findings.get(i)
                        .measured(states.get(i), at, stopped, block -> Objects.requireNonNull(headers.get(block))
                                .time()))
                .toList();
    }

    private static BlockHeader head(Rpc rpc, Effort effort) {
        return Waiting.atMost(effort.patience(), rpc.header(Rpc.LATEST, effort.state()));
    }

    private Instruments instruments(long chainId) {
        return Objects.requireNonNull(byChain.get(chainId));
    }

    private static <T> T ofNode(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Problem problem) {
            throw problem;
        } catch (RuntimeException failure) {
            throw Problem.Code.UNAVAILABLE.because(WalletProbe.why(failure));
        }
    }
}
