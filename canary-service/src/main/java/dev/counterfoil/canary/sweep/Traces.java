package dev.counterfoil.canary.sweep;

import static dev.counterfoil.chain.TokenEvent.APPROVAL;
import static dev.counterfoil.chain.TokenEvent.AUTHORIZATION_CANCELED;
import static dev.counterfoil.chain.TokenEvent.AUTHORIZATION_USED;
import static dev.counterfoil.chain.TokenEvent.PERMIT2_APPROVAL;
import static dev.counterfoil.chain.TokenEvent.PERMIT2_PERMIT;
import static dev.counterfoil.chain.TokenEvent.TRANSFER;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.canary.Observation;
import dev.counterfoil.core.canary.Sighting;
import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the logs of one transaction say of one canary. */
final class Traces {
    /** The events that name the canary first. A transfer may also name it second. */
    static final List<Bytes32> EVENTS =
            List.of(TRANSFER, APPROVAL, AUTHORIZATION_USED, AUTHORIZATION_CANCELED, PERMIT2_APPROVAL, PERMIT2_PERMIT);

    private final Map<Address, Token> listed;
    private final Address canary;
    private final List<Log> logs;
    private final Set<Address> transferred = new HashSet<>();

    /** The nonce of each listed token's first authorization. */
    private final Map<Address, Bytes32> authorized = new HashMap<>();

    private Traces(Map<Address, Token> listed, Address canary, List<Log> logs) {
        this.listed = listed;
        this.canary = canary;
        this.logs = logs;
        for (Log log : logs) {
            if (log.topics().get(0).equals(TRANSFER)) {
                transferred.add(log.address());
            } else if (listed.containsKey(log.address()) && isAuthorization(log)) {
                authorized.putIfAbsent(log.address(), log.topics().get(2));
            }
        }
    }

    /** From logs of any number of transactions, each of which names the canary. */
    static List<Sighting> of(Map<Address, Token> listed, Address canary, List<Log> logs) {
        return logs.stream()
                .distinct()
                .sorted(Log.CHAIN_ORDER)
                .collect(Collectors.groupingBy(Log::txHash, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(together -> new Traces(listed, canary, together).sightings())
                .toList();
    }

    /** What comes with a fire, such as the empty transfer of an empty authorization, is not noise. */
    private Stream<Sighting> sightings() {
        List<Sighting> all =
                logs.stream().flatMap(log -> Stream.ofNullable(sighting(log))).toList();
        boolean fires =
                all.stream().anyMatch(seen -> !seen.observation().trigger().noise());
        return all.stream().filter(seen -> seen.observation().trigger().noise() != fires);
    }

    private @Nullable Sighting sighting(Log log) {
        Token token = listed.get(log.address());
        List<Bytes32> topics = log.topics();
        if (log.address().equals(ChainProfile.PERMIT2) && topics.size() == 4) {
            return seen(
                    Trigger.PERMIT2,
                    log,
                    "It approved %s for token %s in Permit2"
                            .formatted(topics.get(3).address(), topics.get(2).address()));
        } else if (token == null) {
            return seen(
                    Trigger.UNLISTED_TOKEN,
                    log,
                    "Contract " + log.address() + ", which is not a listed token, named it in a log");
        } else if (isAuthorization(log)) {
            String how = topics.get(0).equals(AUTHORIZATION_USED) ? "used" : "cancelled";
            return seen(
                    Trigger.AUTHORIZATION,
                    log,
                    "An authorization that its key signed for %s was %s".formatted(token.symbol(), how));
        }
        TokenEvent event = TokenEvent.of(log).orElse(null);
        if (event instanceof TokenEvent.Transfer transfer) {
            return transfer(log, token, transfer);
        } else if (event instanceof TokenEvent.Approval approval) {
            // Some tokens log what is left of the allowance whenever anyone calls transferFrom, even for nothing.
            boolean anyones = approval.units().signum() == 0 && transferred.contains(log.address());
            return anyones
                    ? null
                    : seen(
                            Trigger.APPROVAL,
                            log,
                            "It approved %s for %s".formatted(approval.spender(), amount(approval.units(), token)));
        }
        return null;
    }

    private Sighting transfer(Log log, Token token, TokenEvent.Transfer transfer) {
        boolean outbound = transfer.from().equals(canary);
        String what = outbound
                ? "It sent %s to %s".formatted(amount(transfer.units(), token), transfer.to())
                : "It received %s from %s".formatted(amount(transfer.units(), token), transfer.from());
        Trigger moved = outbound ? Trigger.OUTBOUND_TRANSFER : Trigger.INBOUND_TRANSFER;
        return seen(transfer.units().signum() == 0 ? Trigger.ZERO_VALUE : moved, log, what);
    }

    private Sighting seen(Trigger trigger, Log log, String what) {
        // After a reorg, anyone may send the same authorization or permit in another transaction. A permit logs no
        // nonce, so it is known by its terms alone.
        boolean permit = trigger == Trigger.APPROVAL || trigger == Trigger.PERMIT2;
        Bytes32 occasion = authorized.getOrDefault(log.address(), log.txHash());
        return new Sighting(
                Bytes32.of(Hashes.sha256(((permit ? "" : occasion.hex()) + what).getBytes(UTF_8)))
                        .hex(),
                new Observation(
                        trigger, what + " in transaction " + log.txHash() + ".", log.block(), log.txHash(), null));
    }

    private static boolean isAuthorization(Log log) {
        return log.topics().size() == 3
                && List.of(AUTHORIZATION_USED, AUTHORIZATION_CANCELED)
                        .contains(log.topics().get(0));
    }

    private static String amount(BigInteger units, Token token) {
        return units.bitLength() > 128
                ? "any amount of " + token.symbol()
                : new BigDecimal(units, token.decimals()).stripTrailingZeros().toPlainString() + " " + token.symbol();
    }
}
