package dev.counterfoil.core.pay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One way to pay that we can price and sign.
 *
 * @param life how long the seller wants the authorization to last
 * @param terms the seller's own JSON, which version 2 wants back unchanged
 */
public record Offer(Coin coin, Address payee, BigInteger units, Duration life, JsonNode terms) {
    /** Facilitators refuse an authorization that is about to run out. */
    private static final Duration SHORTEST_LIFE = Duration.ofSeconds(15);

    private static final long USUAL_SECONDS = 60;
    /** Enough for any real name, and too little for a sentence. */
    private static final Pattern NAME = Pattern.compile("0x\\p{XDigit}{40}|\\p{Alnum}{1,12}([:. -]\\p{Alnum}{1,10})?");

    public Offer {
        coin.worth(units);
        if (payee.equals(Address.ZERO)) {
            throw new InvalidInput("the zero address cannot be paid");
        }
    }

    /** Throws {@link InvalidInput} naming what we do not take. */
    static Offer read(JsonNode terms, int version, List<Coin> coins) {
        require(terms.path("scheme"), "exact", "the scheme %s is not supported; only exact is");
        Coin coin = coinOf(terms, version, coins);
        JsonNode extra = terms.path("extra");
        requireIfGiven(extra.path("assetTransferMethod"), "eip3009", "the method %s is not supported; only eip3009 is");
        requireIfGiven(extra.path("name"), coin.domainName(), "the EIP-712 name %s is not this token's");
        requireIfGiven(extra.path("version"), coin.domainVersion(), "the EIP-712 version %s is not this token's");

        String field = version == 1 ? "maxAmountRequired" : "amount";
        String amount = terms.path(field).asText();
        if (!amount.matches("[0-9]{1,78}")) {
            throw new InvalidInput("expected a whole number of the token's units").in(field);
        }
        long seconds = terms.path("maxTimeoutSeconds").canConvertToLong()
                ? terms.path("maxTimeoutSeconds").asLong()
                : USUAL_SECONDS;
        return new Offer(coin, payeeOf(terms), new BigInteger(amount), Duration.ofSeconds(seconds), terms);
    }

    /** An offer of our own making, for a transfer that no seller asked for. */
    static Offer toTransfer(Coin coin, Address payee, BigInteger units, Duration life) {
        ObjectNode terms = Json.MAPPER
                .createObjectNode()
                .put("scheme", "exact")
                .put("network", coin.caip2())
                .put("amount", units.toString())
                .put("asset", coin.address().checksummed())
                .put("payTo", payee.checksummed())
                .put("maxTimeoutSeconds", life.toSeconds());
        terms.putObject("extra").put("name", coin.domainName()).put("version", coin.domainVersion());
        return new Offer(coin, payee, units, life, terms);
    }

    public Usd price() {
        return coin.worth(units);
    }

    /** When an authorization that is made now runs out, in the whole seconds that the token counts. */
    public Instant validBefore(Instant now, Duration longest) {
        Duration wanted = life.compareTo(SHORTEST_LIFE) < 0 ? SHORTEST_LIFE : life;
        return now.plus(wanted.compareTo(longest) > 0 ? longest : wanted).truncatedTo(ChronoUnit.SECONDS);
    }

    private static Coin coinOf(JsonNode terms, int version, List<Coin> coins) {
        String network = terms.path("network").asText();
        List<Coin> onChain = coins.stream()
                .filter(coin -> network.equals(version == 1 ? coin.network() : coin.caip2()))
                .toList();
        if (onChain.isEmpty()) {
            throw new InvalidInput("the network " + named(terms.path("network")) + " is not one that is paid on here");
        }
        return onChain.stream()
                .filter(coin -> coin.address()
                        .hex()
                        .equalsIgnoreCase(terms.path("asset").asText()))
                .findFirst()
                .orElseThrow(() -> new InvalidInput(
                        "the token " + named(terms.path("asset")) + " is not one that is paid in on " + network));
    }

    private static Address payeeOf(JsonNode terms) {
        try {
            return Address.parse(terms.path("payTo").asText());
        } catch (InvalidInput invalid) {
            throw new InvalidInput("expected an address, in one case or with a correct checksum").in("payTo");
        }
    }

    private static void requireIfGiven(JsonNode given, String ours, String complaint) {
        if (!given.isMissingNode() && !given.isNull()) {
            require(given, ours, complaint);
        }
    }

    private static void require(JsonNode given, String ours, String complaint) {
        if (!given.asText().equals(ours)) {
            throw new InvalidInput(complaint.replace("%s", named(given)));
        }
    }

    /** A seller wrote it, so it is repeated only if it is no more than a name. */
    private static String named(JsonNode given) {
        return NAME.matcher(given.asText()).matches() ? '"' + given.asText() + '"' : "that it gives";
    }
}
