package dev.counterfoil.chain.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.chain.Listing;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.probe.Question.View;
import dev.counterfoil.core.blast.Asset;
import dev.counterfoil.core.blast.Price;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import java.math.BigInteger;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The prices of listed assets, and what other tokens say of themselves. */
record Assets(Listing listing, Inquiry inquiry, Instant blockTime) {
    private static final View ANSWER = View.of("latestRoundData()", 1);
    private static final View UPDATED_AT = View.of("latestRoundData()", 3);
    private static final View DECIMALS = View.of("decimals()", 0);
    private static final View SYMBOL_HEAD = View.of("symbol()", 0);
    private static final View SYMBOL_TEXT = View.of("symbol()", 2);
    private static final int COIN_DECIMALS = 18;

    Asset coin() {
        return new Asset(null, listing.coin(), null, COIN_DECIMALS, price(listing.coin(), false));
    }

    Asset listed(Token token) {
        return new Asset(
                token.address(), token.symbol(), null, token.decimals(), price(token.symbol(), token.dollar()));
    }

    Asset other(Address token) {
        BigInteger decimals = inquiry.ask(DECIMALS.ask(token));
        Integer claimed = decimals != null && decimals.bitLength() <= 8 ? decimals.intValue() : null;
        return new Asset(token, null, symbol(token), claimed, Price.NO_FEED);
    }

    static Bytes32 word(BigInteger number) {
        String digits = number.toString(16);
        return new Bytes32("0x" + "0".repeat(64 - digits.length()) + digits);
    }

    private Price price(String symbol, boolean dollar) {
        Listing.Feed feed = listing.feeds().get(symbol);
        if (feed == null) {
            return dollar ? Price.PAR : Price.NO_FEED;
        }
        BigInteger answer = inquiry.ask(ANSWER.ask(feed.address()));
        BigInteger updatedAt = inquiry.ask(UPDATED_AT.ask(feed.address()));
        BigInteger decimals = inquiry.ask(DECIMALS.ask(feed.address()));
        Price.Round round = answer == null || updatedAt == null || decimals == null
                ? null
                : new Price.Round(answer, updatedAt, decimals);
        return Price.of(feed.address(), round, feed.maxAge(), blockTime);
    }

    /** The first 32 bytes of a string, or the one word that older tokens return. */
    private @Nullable Untrusted symbol(Address token) {
        BigInteger head = inquiry.ask(SYMBOL_HEAD.ask(token));
        BigInteger text = inquiry.ask(SYMBOL_TEXT.ask(token));
        BigInteger symbol = BigInteger.valueOf(32).equals(head) ? text : head;
        return symbol == null
                ? null
                : new Untrusted("erc20.symbol", new String(word(symbol).bytes(), UTF_8));
    }
}
