package dev.counterfoil.chain.rpc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hex;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a list of logs as it streams by, since a backfill reads millions. What is malformed throws
 * {@link IllegalArgumentException}.
 */
final class LogReader {
    private static final JsonFactory JSON = new JsonFactory();

    private final JsonParser json;

    // Neighbouring logs mostly share these, so each is checked and kept once.
    private Address lastAddress = Address.ZERO;
    private Bytes32 lastBlockHash = Bytes32.of(Address.ZERO);
    private Bytes32 lastEvent = lastBlockHash;

    private LogReader(JsonParser json) {
        this.json = json;
    }

    /** The logs of a whole JSON-RPC response. Empty if it has an error, or no list for its result. */
    static Optional<List<Log>> inResponse(byte[] response) {
        try (JsonParser json = JSON.createParser(response)) {
            List<Log> logs = null;
            json.nextToken();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                JsonToken value = json.nextToken();
                if (field.equals("error") && value != JsonToken.VALUE_NULL) {
                    return Optional.empty();
                } else if (field.equals("result") && value == JsonToken.START_ARRAY) {
                    logs = new LogReader(json).list();
                }
                json.skipChildren();
            }
            return Optional.ofNullable(logs);
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    static List<Log> in(JsonNode list) {
        Wire.require(list.isArray());
        try (JsonParser json = list.traverse()) {
            json.nextToken();
            return new LogReader(json).list();
        } catch (IOException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private List<Log> list() throws IOException {
        List<Log> logs = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            Wire.require(json.hasToken(JsonToken.START_OBJECT));
            Log log = log();
            if (log != null) {
                logs.add(log);
            }
        }
        return logs;
    }

    /** Null for one that a reorg has removed. */
    private @Nullable Log log() throws IOException {
        Address address = null;
        List<Bytes32> topics = null;
        String data = null;
        Bytes32 blockHash = null;
        Bytes32 txHash = null;
        long block = -1;
        long index = -1;
        long time = 0;
        boolean removed = false;
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            if (json.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            }
            switch (field) {
                case "address" -> address = address();
                case "topics" -> topics = topics();
                case "data" -> data = json.getText().toLowerCase(Locale.ROOT);
                case "blockHash" -> {
                    blockHash = word(lastBlockHash);
                    lastBlockHash = blockHash;
                }
                case "transactionHash" -> txHash = Bytes32.parse(json.getText());
                case "blockNumber" -> block = Wire.quantity(json.getText());
                case "logIndex" -> index = Wire.quantity(json.getText());
                case "blockTimestamp" ->
                    time = json.hasToken(JsonToken.VALUE_STRING) ? Wire.quantity(json.getText()) : 0;
                case "removed" -> removed = json.getValueAsBoolean();
                default -> {}
            }
            json.skipChildren();
        }
        if (removed) {
            return null;
        } else if (address == null || topics == null || data == null || blockHash == null || txHash == null) {
            throw new IllegalArgumentException("a log lacks a field");
        }
        Wire.require(block >= 0 && index >= 0 && Hex.isCanonical(data, data.length() / 2 - 1));
        // Some nodes send a zero where they have no time.
        return new Log(
                address, topics, data, block, blockHash, txHash, index, time > 0 ? Instant.ofEpochSecond(time) : null);
    }

    private Address address() throws IOException {
        String text = json.getText();
        if (!text.equals(lastAddress.hex())) {
            lastAddress = new Address(text.toLowerCase(Locale.ROOT));
        }
        return lastAddress;
    }

    private List<Bytes32> topics() throws IOException {
        Wire.require(json.hasToken(JsonToken.START_ARRAY));
        List<Bytes32> topics = new ArrayList<>(4);
        while (json.nextToken() != JsonToken.END_ARRAY) {
            topics.add(word(lastEvent));
            lastEvent = topics.get(0);
        }
        return List.copyOf(topics);
    }

    private Bytes32 word(Bytes32 likely) throws IOException {
        String text = json.getText();
        return text.equals(likely.hex()) ? likely : Bytes32.parse(text);
    }
}
