package dev.counterfoil.core.pay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A seller's x402 demand for payment, in version 1 or 2, and the payment that answers it. */
public record Challenge(int version, JsonNode document) {
    /** Where version 2 puts it. Version 1 uses the body. */
    public static final String HEADER = "PAYMENT-REQUIRED";

    /** Where the payment goes, in version 1 and in version 2. */
    public static final List<String> PAYMENT_HEADERS = List.of("X-PAYMENT", "PAYMENT-SIGNATURE");

    public static final int LARGEST = 256 * 1024;
    private static final String TRANSFER = "urn:counterfoil:transfer";
    private static final int MOST_OFFERS = 100;
    private static final int MOST_COMPLAINTS = 3;

    /** Throws {@link InvalidInput} if it is no challenge. */
    public static Challenge of(JsonNode document) {
        JsonNode version = document.path("x402Version");
        JsonNode offers = document.path("accepts");
        if (!version.isInt()) {
            throw new InvalidInput("expected the decoded challenge, a JSON object with x402Version and accepts");
        } else if (version.asInt() != 1 && version.asInt() != 2) {
            throw new InvalidInput("versions 1 and 2 are supported").in("x402Version");
        } else if (!offers.isArray() || offers.isEmpty() || offers.size() > MOST_OFFERS) {
            throw new InvalidInput("expected 1 to " + MOST_OFFERS + " offers").in("accepts");
        }
        return new Challenge(version.asInt(), document);
    }

    /** The challenge in an answer of status 402, if that is about x402 at all. */
    public static Optional<Challenge> inAnswer(@Nullable String header, byte[] body) {
        try {
            return Optional.of(of(Json.readUnquoted(
                    header == null ? body : Base64.getDecoder().decode(header.strip()))));
        } catch (IllegalArgumentException other) {
            return Optional.empty();
        }
    }

    /** What a seller would send who wanted this transfer. */
    public static Challenge toTransfer(Coin coin, Address payee, BigInteger units, Duration life) {
        ObjectNode document = Json.MAPPER.createObjectNode().put("x402Version", 2);
        document.putObject("resource").put("url", TRANSFER);
        document.putArray("accepts")
                .add(Offer.toTransfer(coin, payee, units, life).terms());
        return of(document);
    }

    /** The first of the cheapest offers that we can price. Throws {@link InvalidInput} with why there is none. */
    public Offer cheapest(List<Coin> coins) {
        List<Offer> offers = new ArrayList<>();
        Set<String> complaints = new LinkedHashSet<>();
        for (JsonNode terms : document.path("accepts")) {
            try {
                offers.add(Offer.read(terms, version, coins));
            } catch (InvalidInput unfit) {
                complaints.add(String.valueOf(unfit.getMessage()));
            }
        }
        return offers.stream()
                .min(Comparator.comparing(Offer::price))
                .orElseThrow(() -> new InvalidInput("no offer can be paid: "
                        + complaints.stream().limit(MOST_COMPLAINTS).collect(Collectors.joining("; "))));
    }

    /** The URL that the seller says is being bought; empty if it names none. */
    public String resource(Offer offer) {
        String url = (version == 1
                        ? offer.terms().path("resource")
                        : document.path("resource").path("url"))
                .asText();
        return url.equals(TRANSFER) ? "" : url;
    }

    public String paymentHeader() {
        return PAYMENT_HEADERS.get(version - 1);
    }

    /** In base64 it is the header's value. */
    public ObjectNode payment(Offer offer, Authorization authorization, byte[] signature) {
        ObjectNode payment = Json.MAPPER.createObjectNode().put("x402Version", version);
        if (version == 1) {
            payment.put("scheme", "exact").put("network", offer.coin().network());
        } else {
            payment.set("accepted", offer.terms());
            for (String echoed : List.of("resource", "extensions")) {
                if (document.hasNonNull(echoed)) {
                    payment.set(echoed, document.get(echoed));
                }
            }
        }
        payment.putObject("payload")
                .put("signature", "0x" + HexFormat.of().formatHex(signature))
                .putObject("authorization")
                .put("from", authorization.from().checksummed())
                .put("to", authorization.to().checksummed())
                .put("value", authorization.value().toString())
                .put("validAfter", "0")
                .put("validBefore", Long.toString(authorization.validBefore().getEpochSecond()))
                .put("nonce", authorization.nonce().hex());
        return payment;
    }
}
