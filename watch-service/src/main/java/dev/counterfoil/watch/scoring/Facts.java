package dev.counterfoil.watch.scoring;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.probe.Balances;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Payment;
import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Trails;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the index does not show about some payments. Whatever is absent here was not measured.
 *
 * @param balances of the paying wallet just before each payment
 */
record Facts(Map<Address, PayeeState> payees, Map<Spent, Usd> balances, Set<Cleared> cleared) {
    static final Facts NONE = new Facts(Map.of(), Map.of(), Set.of());

    /** An alarm matters more than the little that these facts add to it. */
    private static final Duration NODE_PATIENCE = Duration.ofSeconds(5);

    record Spent(Address wallet, long position) {}

    record Cleared(long operatorId, Address payee) {}

    /** Blocks. The node is asked once for all payees and once for all wallets. */
    static Facts read(Chain chain, Pool pool, Trails.Tip tip, List<Transfer> payments) {
        List<Address> payees =
                payments.stream().map(Transfer::counterparty).distinct().toList();
        Uni<Map<Address, PayeeState>> states =
                chain.payees().state(payees).ifNoItem().after(NODE_PATIENCE).recoverWithItem(Map.of());
        return await(Uni.combine()
                .all()
                .unis(states, balances(chain, pool, tip, payments), cleared(pool, payees))
                .with(Facts::new));
    }

    Payment about(Transfer transfer, Subject subject) {
        Payment payment = transfer.asPayment();
        PayeeState payee = payees.get(transfer.counterparty());
        Long operator = subject.operatorId();
        return (payee == null ? payment : payment.withCode(payee.code()))
                .withBalance(balances.get(new Spent(transfer.wallet(), transfer.position())))
                .vouchedFor(operator != null && cleared.contains(new Cleared(operator, transfer.counterparty())));
    }

    /** Worked back from the balance at the index's newest block, which takes no archive node. */
    private static Uni<Map<Spent, Usd>> balances(Chain chain, Pool pool, Trails.Tip tip, List<Transfer> payments) {
        List<Address> wallets =
                payments.stream().map(Transfer::wallet).distinct().toList();
        return Uni.combine()
                .all()
                .unis(
                        new Balances(chain.profile(), chain.rpc()).at(tip.blockHash(), wallets, NODE_PATIENCE),
                        new Trails(pool, chain.profile().id()).flowsSince(payments, tip.block()))
                .with(Facts::before);
    }

    private static Map<Spent, Usd> before(Map<Address, Measurement<Usd>> now, List<Trails.Flow> flows) {
        Map<Spent, Usd> balances = new HashMap<>();
        for (Trails.Flow flow : flows) {
            if (now.get(flow.wallet()) instanceof Measurement.Measured<Usd> held) {
                long micros = held.value().micros() - flow.micros();
                // Below zero, the token has moved balances without a log.
                if (micros >= 0) {
                    balances.put(new Spent(flow.wallet(), flow.position()), new Usd(micros));
                }
            }
        }
        return balances;
    }

    private static Uni<Set<Cleared>> cleared(Pool pool, List<Address> payees) {
        return Sql.of("""
                select * from (select distinct on (payee, operator_id) * from gate.clearance where payee = any($1)
                               order by payee, operator_id, id desc) newest
                where cleared""")
                .with(payees)
                .list(pool, row -> new Cleared(row.getLong("operator_id"), Sql.address(row, "payee")))
                .map(Set::copyOf);
    }
}
