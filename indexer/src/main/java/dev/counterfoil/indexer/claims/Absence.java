package dev.counterfoil.indexer.claims;

import static dev.counterfoil.indexer.claims.Inquiry.PRIORITY;
import static dev.counterfoil.indexer.claims.Inquiry.answer;
import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.claims.Caveat;
import dev.counterfoil.core.claims.Code;
import dev.counterfoil.core.claims.OpenClaim;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a missing receipt means. Nodes forget their oldest transactions first, and a payment can be of any age, so the
 * node must show that it finds one from the beginning of the chain, and that it has reached the rating.
 */
@Singleton
class Absence {
    /** So many blocks are looked at one by one, and then every power of two. */
    private static final int FIRST_BLOCKS = 16;

    private final Chains chains;
    private final Pool pool;
    private final Map<Long, Witness> earliest = new ConcurrentHashMap<>();

    private record Witness(long block, Bytes32 txHash) {}

    Absence(Chains chains, Pool pool) {
        this.chains = chains;
        this.pool = pool;
    }

    Verdict judge(Inquiry inquiry) {
        OpenClaim open = inquiry.open();
        Chain paying = inquiry.paying();
        Bytes32 cited = open.cited().txHash();
        if (chains.all().stream().anyMatch(other -> !other.equals(paying) && isKnownTo(other, cited))) {
            open.note(Caveat.ON_ANOTHER_CHAIN);
        }
        Optional<Witness> witness;
        try {
            witness = witness(paying);
        } catch (RpcFailure failure) {
            if (failure.kind() != RpcFailure.Kind.PRUNED) {
                throw failure;
            }
            return unavailable(open, "it no longer has the chain's first blocks");
        }
        if (witness.isEmpty()) {
            return unavailable(open, "no old transaction is known by which to test how far back it looks");
        }
        // Asked together, so that one node answers all three even if the URL stands for several.
        List<Boolean> answers = answer(Uni.join()
                .all(knows(paying, cited), knows(paying, witness.get().txHash()), hasReachedRating(inquiry))
                .andFailFast()
                .runSubscriptionOn(paying.rpc().thread()));
        if (answers.get(0)) {
            return unavailable(open, "it knows the transaction, which is either waiting to be mined or pruned");
        } else if (!answers.get(1)) {
            return unavailable(open, "it has also forgotten an old transaction that we know of");
        } else if (!answers.get(2)) {
            return unavailable(open, "it has not reached the time of the rating");
        }
        return open.ends(
                Code.NO_SUCH_TRANSACTION,
                "Chain %d has no such transaction, by a node that finds those from block %d on."
                        .formatted(paying.profile().id(), witness.get().block()));
    }

    private static Uni<Boolean> hasReachedRating(Inquiry inquiry) {
        Chain paying = inquiry.paying();
        if (!inquiry.crossesChains()) {
            return knows(paying, inquiry.claim().origin().txHash());
        }
        var ratedAt = inquiry.ratedAt();
        return paying.rpc()
                .header(Rpc.LATEST, PRIORITY)
                .map(BlockHeader::time)
                .map(time -> paying.profile().minesOnDemand() || !time.isBefore(ratedAt));
    }

    /** A chain with little traffic may have no transaction in the blocks that are looked at; its registry has some. */
    private Optional<Witness> witness(Chain chain) {
        long chainId = chain.profile().id();
        Optional<Witness> registered = await(Sql.of("""
                        select block, tx_hash from chain.registry_event where chain_id = $1 order by block limit 1""")
                .with(chainId)
                .first(pool, row -> new Witness(row.getLong("block"), Sql.word(row, "tx_hash"))));
        long below = registered.isPresent()
                ? registered.get().block()
                : answer(chain.rpc().blockNumber(PRIORITY));
        return Optional.ofNullable(earliest.get(chainId))
                .or(() -> search(chain, below))
                .or(() -> registered);
    }

    private Optional<Witness> search(Chain chain, long below) {
        for (long block = 1; block < below; block = block < FIRST_BLOCKS ? block + 1 : block * 2) {
            Optional<Bytes32> first = answer(chain.rpc().firstTransaction(block, PRIORITY));
            if (first.isPresent()) {
                var found = new Witness(block, first.get());
                earliest.put(chain.profile().id(), found);
                return Optional.of(found);
            }
        }
        return Optional.empty();
    }

    /** This only adds a remark, so another chain's node being down does not stop the verdict. */
    private static boolean isKnownTo(Chain chain, Bytes32 txHash) {
        return answer(knows(chain, txHash).onFailure(RpcFailure.class).recoverWithItem(false));
    }

    private static Uni<Boolean> knows(Chain chain, Bytes32 txHash) {
        return chain.rpc().transaction(txHash, PRIORITY).map(Optional::isPresent);
    }

    private static Verdict unavailable(OpenClaim open, String why) {
        return open.ends(Code.RECEIPT_UNAVAILABLE, "The node has no receipt, which proves nothing: " + why + ".");
    }
}
