package dev.counterfoil.signer.settling;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.pay.Order;
import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.pay.State;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.signer.book.Book;
import dev.counterfoil.signer.book.Kept;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/**
 * Learns from one chain's final blocks how signed payments ended. It asks nothing while none is open. Every replica may
 * run it, since a payment ends only once.
 */
final class Lookout {
    private static final int WALLETS_A_CALL = 500;
    private static final int EXPIRIES_A_ROUND = 200;
    /** How far our clock may be ahead of the chain's. */
    private static final Duration SKEW = Duration.ofMinutes(2);

    /** Leaves most of the pool to those who are paying. */
    private static final int AT_ONCE = 8;

    private static final long UNKNOWN = -1;

    private final Pool pool;
    private final Book book;
    private final Chain chain;
    /** Every log up to this block that ends an open payment has been seen, unless the node dropped it. */
    private long scanned = UNKNOWN;

    Lookout(Pool pool, Book book, Chain chain) {
        this.pool = pool;
        this.book = book;
        this.chain = chain;
    }

    /** Blocks. */
    void look() {
        List<Payment> oldest = signedBefore(Instant.now().plus(Duration.ofDays(2)), 1);
        if (oldest.isEmpty()) {
            scanned = UNKNOWN;
            return;
        }
        long head = await(chain.rpc().blockNumber(Priority.BACKGROUND));
        BlockHeader last = header(Math.max(0, head - chain.profile().finalityDepth()));
        try {
            // Read after the head, so that a wallet which is missing has signed nothing that those blocks could hold.
            List<Address> wallets = await(Sql.of("""
                            select address from pay.wallet w
                            where exists (select from pay.payment where wallet = w.address and state = 'signed')""").listPlannedAfresh(pool, row -> Sql.address(row, "address")));
            long from = scanned == UNKNOWN ? blockBefore(oldest.get(0), last) : scanned + 1;
            for (int i = 0; i < wallets.size(); i += WALLETS_A_CALL) {
                scan(ends(wallets.subList(i, Math.min(wallets.size(), i + WALLETS_A_CALL))), from, last.number());
            }
            scanned = Math.max(scanned, last.number());
        } finally {
            signedBefore(last.time(), EXPIRIES_A_ROUND).forEach(payment -> expire(payment, head, last));
        }
    }

    /** A missing log proves nothing, so the token itself is asked. */
    private void expire(Payment payment, long head, BlockHeader last) {
        Order order = payment.order();
        byte[] view = Abi.call("authorizationState(address,bytes32)", Bytes32.of(order.wallet()), order.nonce());
        byte[] spent = await(chain.rpc().call(order.token(), view, head, Priority.BACKGROUND));
        if (Arrays.equals(spent, new byte[32])) {
            await(book.move(payment.id(), current -> current.ended(State.EXPIRED, null)));
        } else {
            scan(
                    ends(List.of(order.wallet())).topic(2, List.of(order.nonce())),
                    blockBefore(payment, last),
                    last.number());
        }
    }

    private LogFilter ends(List<Address> wallets) {
        return LogFilter.of(chain.profile().tokens().stream()
                        .filter(token -> token.domain() != null)
                        .map(Token::address)
                        .toList())
                .topic(0, List.of(TokenEvent.AUTHORIZATION_USED, TokenEvent.AUTHORIZATION_CANCELED))
                .party(1, wallets);
    }

    private void scan(LogFilter filter, long from, long to) {
        long widest = Long.MAX_VALUE;
        for (long next = from; next <= to; ) {
            long width = Math.min(to - next + 1, Math.min(widest, chain.rpc().span()));
            try {
                apply(await(chain.rpc().logsOnce(filter, next, next + width - 1, Priority.BACKGROUND)));
                next += width;
            } catch (RpcFailure refused) {
                if (width == 1 || !RpcFailure.is(refused, RpcFailure.Kind.RANGE_TOO_WIDE, RpcFailure.Kind.TOO_LARGE)) {
                    throw refused;
                }
                widest = width / 2;
            }
        }
    }

    private void apply(List<Log> logs) {
        if (logs.isEmpty()) {
            return;
        }
        List<Uni<?>> endings = await(Sql.of("""
                        select s.n, p.* from pay.signed($1, $2) s, lateral (select * from pay.payment where id = s.id offset 0) p""")
                .column(logs, log -> log.topics().get(1).address())
                .column(logs, log -> log.topics().get(2))
                .listPlannedAfresh(pool, row -> end(Kept.of(row), logs.get(row.getInteger("n") - 1))));
        await(Multi.createFrom()
                .iterable(endings)
                .onItem()
                .transformToUni(ending -> ending.replaceWithVoid())
                .merge(AT_ONCE)
                .collect()
                .last());
    }

    /** A used authorization's hold is settled by the Gate, from the transfer. A cancelled one has no transfer. */
    private Uni<?> end(Kept kept, Log log) {
        Order order = kept.payment().order();
        if (order.chain() != chain.profile().id() || !order.token().equals(log.address())) {
            return Uni.createFrom().voidItem();
        }
        boolean used = log.topics().get(0).equals(TokenEvent.AUTHORIZATION_USED);
        Sql ofItsHold = Sql.of(
                        used
                                ? "select gate.keep_paid($1, $2, $3, $4, $5)"
                                : "select gate.release_cancelled($1, $2, $3, $4)")
                .with(kept.operator(), kept.agentId(), order.wallet(), order.nonce());
        return (used ? ofItsHold.with(log.txHash()) : ofItsHold)
                .run(pool)
                .chain(() -> book.move(
                        kept.payment().id(),
                        current -> current.ended(used ? State.SETTLED : State.CANCELLED, log.txHash())));
    }

    /** Those that ran out first. */
    private List<Payment> signedBefore(Instant time, int limit) {
        return await(Sql.of(
                        "select * from pay.payment where state = 'signed' and chain_id = $1 and due_at <= $2 order by due_at limit $3")
                .with(chain.profile().id(), time, limit)
                .listPlannedAfresh(pool, row -> Kept.of(row).payment()));
    }

    /** Some block from before the payment was asked for, found in doubling steps. */
    private long blockBefore(Payment payment, BlockHeader from) {
        Instant asked = RecordIds.time(payment.id()).minus(SKEW);
        BlockHeader block = from;
        for (long step = 32; block.number() > 0 && block.time().isAfter(asked); step *= 2) {
            block = header(Math.max(0, block.number() - step));
        }
        return block.number();
    }

    private BlockHeader header(long block) {
        return await(chain.rpc().header(block, Priority.BACKGROUND));
    }

    private static <T> T await(Uni<T> answer) {
        return Session.await(answer);
    }
}
