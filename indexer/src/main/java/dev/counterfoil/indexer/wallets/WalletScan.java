package dev.counterfoil.indexer.wallets;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Exclusion;
import dev.counterfoil.indexer.node.Crowded;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Stride;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what wallets did with a chain's listed tokens. */
public final class WalletScan {
    /** The blocks that are read to learn how busy the tokens are. */
    private static final int SAMPLE = 8;

    private static final Duration DENSITY_LASTS = Duration.ofMinutes(5);
    private static final int CROWDED = 4 * Stride.PLENTY;

    private final ChainProfile profile;
    private final List<Address> tokens;
    private volatile @Nullable Density density;

    /** The logs in a block that concerned the last large party. They narrow its ranges, whatever the node allows. */
    private volatile double ownPerBlock;

    private record Density(double logsPerBlock, Instant at) {}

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

    /** The cheaper way to read the party's logs around this block. It may ask the node how busy the tokens are. */
    public Method method(Party party, Rpc rpc, long block) {
        int wallets = party.size();
        if (wallets <= Method.AT_ONCE) {
            return Method.BY_WALLET;
        }
        Density known = density;
        if (known == null || known.at().plus(DENSITY_LASTS).isBefore(Instant.now())) {
            long width = Math.min(Math.min(SAMPLE, rpc.span()), block + 1);
            var sample = new Range(rpc, Priority.BACKFILL, block + 1 - width, block);
            List<Log> logs = sample.inParts(part -> part.logs(filter()));
            known = seen(sample, logs);
            ownPerBlock = (double) activity(sample, logs, party).logs().size() / width;
        }
        long span = (long) Math.max(1, Math.min((double) rpc.span(), Stride.PLENTY / ownPerBlock));
        return Method.cheaper(wallets, span, known.logsPerBlock());
    }

    /** Reads the range, and proves what it keeps of blocks above {@code finalBlock} against their headers. */
    public WalletLogs read(Range range, Party party, Method method, long finalBlock) {
        List<Log> logs = logs(range, party, method);
        Activity activity = activity(range, logs, party);
        List<Log> kept = activity.logs();
        if (party.size() > Method.AT_ONCE && range.width() >= SAMPLE) {
            ownPerBlock = (double) kept.size() / range.width();
        }
        var headers = new Headers(range.rpc(), range.priority());
        headers.fetch(headers.unproven(kept, finalBlock));
        headers.learnTimes(kept, profile);
        headers.vouchFor(kept);
        return new WalletLogs(range, party, method, activity, headers, logs.size());
    }

    /** At least the party's logs. */
    public List<Log> logs(Range range, Party party, Method method) {
        if (method == Method.WHOLE) {
            List<Log> all = range.logs(filter());
            if (range.width() >= SAMPLE) {
                seen(range, all);
            }
            return all;
        }
        List<Log> logs = new ArrayList<>();
        for (List<Address> some : chunks(party.within(range))) {
            if (logs.size() > CROWDED && range.width() > 1) {
                throw new Crowded();
            }
            logs.addAll(range.logs(filter().party(1, some)));
            logs.addAll(range.logs(transfersOf(tokens).party(2, some)));
        }
        return logs;
    }

    private Density seen(Range range, List<Log> all) {
        var now = new Density((double) all.size() / range.width(), Instant.now());
        density = now;
        return now;
    }

    /**
     * Reads logs in any order, with repeats, keeping what concerns a wallet that is wanted in the log's block. Asks the
     * node once more if a payment could have bought a position.
     */
    public Activity activity(Range range, List<Log> logs, Party party) {
        List<Log> ordered = new ArrayList<>(logs);
        ordered.sort(Log.CHAIN_ORDER);
        List<Movement> movements = new ArrayList<>();
        List<Allowance> allowances = new ArrayList<>();
        Log previous = null;
        for (Log log : ordered) {
            if (previous != null && previous.position() == log.position()) {
                continue;
            }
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
        movements.removeIf(each -> !party.wants(each.wallet(), each.log().block()));
        allowances.removeIf(each -> !party.wants(each.wallet(), each.log().block()));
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
        if (mints.isEmpty()) {
            return movements;
        }
        return movements.stream()
                .map(each -> couldBuyPosition(each)
                                && mints.contains(List.of(each.log().txHash(), each.counterparty(), each.wallet()))
                        ? each.excluded(Exclusion.OWN_POSITION)
                        : each)
                .toList();
    }

    /** One call for each thousand payees. Few of them mint anything, so the payers are named only if they fit too. */
    private static List<Log> mintsByPayees(Range range, List<Movement> payments) {
        Map<Address, Set<Address>> payers = payments.stream()
                .filter(each -> each.log().block() >= range.from() && each.log().block() <= range.to())
                .collect(Collectors.groupingBy(
                        Movement::counterparty, Collectors.mapping(Movement::wallet, Collectors.toSet())));
        List<Log> logs = new ArrayList<>();
        for (List<Address> payees : chunks(payers.keySet())) {
            Set<Address> wallets = payees.stream()
                    .flatMap(payee -> payers.getOrDefault(payee, Set.of()).stream())
                    .collect(Collectors.toSet());
            LogFilter mints = transfersOf(payees).party(1, List.of(Address.ZERO));
            logs.addAll(range.logs(wallets.size() > Method.AT_ONCE ? mints : mints.party(2, wallets)));
        }
        return logs;
    }

    /** A signed authorization is taken to be a purchase, which spares x402 payments the extra call. */
    private static boolean couldBuyPosition(Movement movement) {
        return movement.outgoing() && movement.exclusion() == null && movement.nonce() == null;
    }

    private static LogFilter transfersOf(List<Address> contracts) {
        return LogFilter.of(contracts).topic(0, List.of(TokenEvent.TRANSFER));
    }

    private static <T> List<List<T>> chunks(Collection<T> items) {
        List<T> all = List.copyOf(items);
        List<List<T>> chunks = new ArrayList<>();
        for (int from = 0; from < all.size(); from += Method.AT_ONCE) {
            chunks.add(all.subList(from, Math.min(all.size(), from + Method.AT_ONCE)));
        }
        return chunks;
    }
}
