package dev.counterfoil.indexer.claims;

import static dev.counterfoil.indexer.claims.Inquiry.PRIORITY;
import static dev.counterfoil.indexer.claims.Inquiry.answer;
import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.claims.Caveat;
import dev.counterfoil.core.claims.Moment;
import dev.counterfoil.core.claims.Moment.Tenure;
import dev.counterfoil.core.claims.Movement;
import dev.counterfoil.core.claims.Payment;
import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Binding;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a payment stands to the rating that cites it. On one chain, order is by log position. Between two it is by block
 * time, and an address is taken to be the same party on both only if a key, not a contract, controls it.
 */
@Singleton
class Grounding {
    private static final int MOST_TENURES = 16;
    private static final String EIP_7702_DELEGATION = "ef0100";

    /** No row unless the index holds the agent and has passed the payment; one of nulls if the wallet was not bound. */
    private static final String TENURES = """
            select b.active_from, b.until_position
            from chain.cursor c
            join chain.served_registry using (chain_id)
            join chain.registration r using (chain_id)
            left join chain.binding b on (b.chain_id, b.token_id, b.wallet) = (r.chain_id, r.token_id, $3)
                and b.active_from <= $5 and coalesce(b.until_position >= $4, true)
            where c.chain_id = $1 and r.token_id = $2 and c.block >= $6 and c.fresh_at >= $7
            limit $8""";

    private final Pool pool;

    Grounding(Pool pool) {
        this.pool = pool;
    }

    Payment weigh(Inquiry inquiry, BlockHeader block, Movement transfer, @Nullable Boolean raterPaid) {
        Claim.Origin origin = inquiry.claim().origin();
        Instant ratedAt = inquiry.ratedAt();
        long rating = inquiry.crossesChains()
                ? ratedAt.getEpochSecond()
                : Counterparty.position(origin.block(), origin.logIndex());
        Moment paid = moment(inquiry, block, transfer);
        return new Payment(
                block.number(),
                block.time(),
                transfer,
                ratedAt,
                ifSameParty(inquiry, transfer.from(), raterPaid),
                ifSameParty(inquiry, transfer.to(), wasAgents(inquiry, transfer.to(), block, paid)),
                wasAgents(inquiry, transfer.from(), block, paid),
                paid.before(rating),
                inquiry.home().profile().testnet()
                        || !inquiry.paying().profile().testnet());
    }

    /** The native coin leaves no log, so its place within the block is not known. */
    private static Moment moment(Inquiry inquiry, BlockHeader block, Movement transfer) {
        Long log = transfer.logIndex();
        if (inquiry.crossesChains()) {
            return Moment.at(block.time().getEpochSecond());
        } else if (log != null) {
            return Moment.at(Counterparty.position(block.number(), Math.toIntExact(log)));
        }
        return new Moment(Counterparty.position(block.number(), 0), Counterparty.position(block.number() + 1, 0) - 1);
    }

    private @Nullable Boolean wasAgents(Inquiry inquiry, Address wallet, BlockHeader block, Moment paid) {
        Claim.Origin origin = inquiry.claim().origin();
        Sql query = Sql.of(TENURES).with(origin.chain(), origin.agentId(), wallet);
        if (inquiry.crossesChains()) {
            query.with(0L, Long.MAX_VALUE, 0L, block.time());
        } else {
            query.with(paid.earliest(), paid.latest(), block.number(), Instant.EPOCH);
        }
        List<Optional<Tenure>> rows =
                await(query.with(MOST_TENURES + 1).list(pool, row -> Optional.ofNullable(row.getLong("active_from"))
                        .map(from -> new Tenure(from, row.getLong("until_position")))));
        if (rows.isEmpty()) {
            inquiry.open().note(Caveat.INDEX_INCOMPLETE);
            return null;
        } else if (rows.size() > MOST_TENURES) {
            return null;
        }
        return paid.within(rows.stream()
                .flatMap(Optional::stream)
                .map(tenure -> inquiry.crossesChains() ? inSeconds(inquiry, tenure) : tenure)
                .toList());
    }

    private static Tenure inSeconds(Inquiry inquiry, Tenure tenure) {
        Long until = tenure.until();
        return new Tenure(second(inquiry, tenure.from()), until == null ? null : second(inquiry, until));
    }

    private static long second(Inquiry inquiry, long position) {
        return answer(inquiry.home().rpc().header(Binding.blockOf(position), PRIORITY))
                .time()
                .getEpochSecond();
    }

    /** The address has acted on the registry's chain, so if it has no code there but a delegation, a key did that. */
    private static @Nullable Boolean ifSameParty(Inquiry inquiry, Address party, @Nullable Boolean finding) {
        if (!inquiry.crossesChains() || !Boolean.TRUE.equals(finding)) {
            return finding;
        }
        byte[] code = answer(inquiry.home().rpc().code(party, Rpc.LATEST, PRIORITY));
        boolean key = code.length == 0 || HexFormat.of().formatHex(code).startsWith(EIP_7702_DELEGATION);
        return key ? finding : null;
    }
}
