package dev.counterfoil.chain.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** JSON-RPC's spellings. What is malformed throws {@link IllegalArgumentException}; it never reads as zero. */
final class Wire {
    private Wire() {}

    static String hex(long quantity) {
        return "0x" + Long.toHexString(quantity);
    }

    static String hex(byte[] data) {
        return "0x" + HexFormat.of().formatHex(data);
    }

    static String block(long number) {
        return number == Rpc.LATEST ? "latest" : hex(number);
    }

    static long quantity(JsonNode json) {
        return quantity(json.asText());
    }

    static long quantity(String hex) {
        require(hex.startsWith("0x"));
        long value = Long.parseLong(hex, 2, hex.length(), 16);
        require(value >= 0);
        return value;
    }

    static byte[] data(JsonNode json) {
        return HexFormat.of().parseHex(digits(json));
    }

    static Bytes32 word(JsonNode json) {
        return Bytes32.parse(json.asText());
    }

    /** Some nodes drop a storage word's leading zeros. */
    static Bytes32 paddedWord(JsonNode json) {
        String digits = digits(json);
        return Bytes32.parse("0x" + "0".repeat(64 - digits.length()) + digits);
    }

    static BlockHeader header(JsonNode json) {
        return new BlockHeader(
                quantity(json.path("number")),
                word(json.path("hash")),
                word(json.path("parentHash")),
                time(json.path("timestamp")));
    }

    static Transaction transaction(JsonNode json) {
        return new Transaction(
                new BigInteger(digits(json.path("value")), 16),
                !digits(json.path("input")).isEmpty());
    }

    static Receipt receipt(JsonNode json) {
        // Ethereum's receipts from before 2017. Anyone can cite one, so it must not count as an outage of the node.
        if (json.hasNonNull("root") && !json.hasNonNull("status")) {
            throw new RpcFailure(RpcFailure.Kind.UNSUPPORTED, "the receipt has no status");
        }
        return new Receipt(
                word(json.path("transactionHash")),
                quantity(json.path("blockNumber")),
                word(json.path("blockHash")),
                address(json.path("from")),
                json.hasNonNull("to") ? address(json.path("to")) : null,
                quantity(json.path("status")) == 1,
                LogReader.in(json.path("logs")));
    }

    static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException("malformed answer");
        }
    }

    private static Address address(JsonNode json) {
        return new Address(json.asText().toLowerCase(Locale.ROOT));
    }

    private static Instant time(JsonNode json) {
        return Instant.ofEpochSecond(quantity(json));
    }

    static <T> List<T> list(JsonNode json, Function<JsonNode, T> read) {
        require(json.isArray());
        var items = new ArrayList<T>(json.size());
        json.forEach(item -> items.add(read.apply(item)));
        return List.copyOf(items);
    }

    private static String digits(JsonNode json) {
        require(json.asText().startsWith("0x"));
        return json.asText().substring(2);
    }
}
