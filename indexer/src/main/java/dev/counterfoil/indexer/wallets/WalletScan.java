package dev.counterfoil.indexer.wallets;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Exclusion;
import dev.counterfoil.indexer.node.Range;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what wallets did with a chain's listed tokens. */
public final class WalletScan {
    /** Addresses in one filter. */
    private static final int AT_ONCE = 1000;

    private final ChainProfile profile;
    private final List<Address> tokens;

    public WalletScan(ChainProfile profile) {
        this.profile = profile;
        this.tokens = profile.tokens().stream().map(Token::address).toList();
    }

    /** Every wallet's events. In all of them the first indexed parameter is the wallet that acts. */
    public LogFilter filter() {
        return LogFilter.of(Stream.concat(tokens.stream(), Stream.of(ChainProfile.PERMIT2))
                        .toList())
                .topic(
                        0,
                        List.of(
                                TokenEvent.TRANSFER,
                                TokenEvent.APPROVAL,
                                TokenEvent.AUTHORIZATION_USED,
                                Allowance.PERMIT2_APPROVAL,
                                Allowance.PERMIT2_PERMIT,
                                Allowance.PERMIT2_LOCKDOWN));
    }

    /** Just these wallets' logs, in two calls for each thousand. */
    public List<Log> logs(Range range, Collection<Address> wallets) {
        List<Log> logs = new ArrayList<>();
        for (List<Address> some : chunks(wallets)) {
            logs.addAll(range.logs(filter().party(1, some)));
            logs.addAll(range.logs(transfersOf(tokens).party(2, some)));
        }
        return logs;
    }

    /**
     * Reads logs in any order, with repeats, keeping what concerns a wallet that is wanted in the log's block. Asks the
     * node once more if a payment could have bought a position.
     */
    public Activity activity(Range range, List<Log> logs, BiPredicate<Address, Long> wanted) {
        Set<Log> ordered = new TreeSet<>(Log.CHAIN_ORDER);
        ordered.addAll(logs);
        List<Movement> movements = new ArrayList<>();
        List<Allowance> allowances = new ArrayList<>();
        Log previous = null;
        for (Log log : ordered) {
            Optional<Token> token = profile.token(log.address());
            TokenEvent event = token.flatMap(listed -> TokenEvent.of(log)).orElse(null);
            if (event instanceof TokenEvent.Transfer transfer) {
                movements.addAll(sides(log, token.orElseThrow(), transfer, nonce(previous, log, transfer.from())));
            } else if (event instanceof TokenEvent.Approval approval) {
                allowances.add(Allowance.of(log, approval));
            } else {
                Allowance.ofPermit2(log)
                        .filter(allowance -> tokens.contains(allowance.token()))
                        .ifPresent(allowances::add);
            }
            previous = log;
        }
        movements.removeIf(each -> !wanted.test(each.wallet(), each.log().block()));
        allowances.removeIf(each -> !wanted.test(each.wallet(), each.log().block()));
        return new Activity(markPositions(range, PassThrough.mark(movements)), allowances);
    }

    private static List<Movement> sides(Log log, Token token, TokenEvent.Transfer transfer, @Nullable Bytes32 nonce) {
        Exclusion zero = transfer.units().signum() == 0 ? Exclusion.ZERO_VALUE : null;
        var out = new Movement(log, token, transfer.from(), true, transfer.to(), transfer.units(), nonce, zero);
        var in = new Movement(log, token, transfer.to(), false, transfer.from(), transfer.units(), null, zero);
        return transfer.from().equals(transfer.to()) ? List.of(out) : List.of(out, in);
    }

    private static @Nullable Bytes32 nonce(@Nullable Log previous, Log transfer, Address payer) {
        boolean adjacent = previous != null
                && previous.txHash().equals(transfer.txHash())
                && previous.address().equals(transfer.address())
                && previous.index() == transfer.index() - 1;
        return previous != null
                        && adjacent
                        && TokenEvent.of(previous).orElse(null) instanceof TokenEvent.AuthorizationUsed used
                        && used.authorizer().equals(payer)
                ? used.nonce()
                : null;
    }

    /** Vaults, lending markets and pools all take the deposit at the address that mints the depositor's shares. */
    private static List<Movement> markPositions(Range range, List<Movement> movements) {
        List<Movement> payments =
                movements.stream().filter(WalletScan::couldBuyPosition).toList();
        Set<List<?>> mints = new HashSet<>();
        for (Log log : range.inParts(part -> mintsByPayees(part, payments))) {
            if (TokenEvent.of(log).orElse(null) instanceof TokenEvent.Transfer mint
                    && mint.units().signum() > 0) {
                mints.add(List.of(log.txHash(), log.address(), mint.to()));
            }
        }
        return movements.stream()
                .map(each -> couldBuyPosition(each)
                                && mints.contains(List.of(each.log().txHash(), each.counterparty(), each.wallet()))
                        ? each.excluded(Exclusion.OWN_POSITION)
                        : each)
                .toList();
    }

    /** A payee can emit more than a node will serve. That must not stop the index, so its block goes unmarked. */
    private static List<Log> mintsByPayees(Range range, List<Movement> payments) {
        List<Movement> within = payments.stream()
                .filter(each -> each.log().block() >= range.from() && each.log().block() <= range.to())
                .toList();
        List<Log> logs = new ArrayList<>();
        for (List<Movement> some : byPair(within)) {
            LogFilter filter = transfersOf(
                            some.stream().map(Movement::counterparty).distinct().toList())
                    .party(1, List.of(Address.ZERO))
                    .party(2, some.stream().map(Movement::wallet).distinct().toList());
            try {
                logs.addAll(range.logs(filter));
            } catch (RpcFailure failure) {
                if (range.width() > 1 || failure.kind() != RpcFailure.Kind.TOO_LARGE) {
                    throw failure;
                }
            }
        }
        return logs;
    }

    /** A signed authorization is taken to be a purchase, which spares x402 payments the extra call. */
    private static boolean couldBuyPosition(Movement movement) {
        return movement.outgoing() && movement.exclusion() == null && movement.nonce() == null;
    }

    private static List<List<Movement>> byPair(List<Movement> payments) {
        Set<List<Address>> seen = new HashSet<>();
        return chunks(payments.stream()
                .filter(payment -> seen.add(List.of(payment.wallet(), payment.counterparty())))
                .toList());
    }

    private static LogFilter transfersOf(List<Address> contracts) {
        return LogFilter.of(contracts).topic(0, List.of(TokenEvent.TRANSFER));
    }

    private static <T> List<List<T>> chunks(Collection<T> items) {
        List<T> all = List.copyOf(items);
        List<List<T>> chunks = new ArrayList<>();
        for (int from = 0; from < all.size(); from += AT_ONCE) {
            chunks.add(all.subList(from, Math.min(all.size(), from + AT_ONCE)));
        }
        return chunks;
    }
}
