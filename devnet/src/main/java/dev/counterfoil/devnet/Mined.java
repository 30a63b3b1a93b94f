package dev.counterfoil.devnet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Bytes32;

/**
 * A transaction that is in a block and did not revert.
 *
 * @param receipt as the node gave it, logs included
 */
public record Mined(Bytes32 hash, long block, JsonNode receipt) {
    /** A topic of the first log of this event; topic 1 is its first indexed parameter. */
    public Bytes32 topic(String event, int index) {
        String wanted = Abi.keccak(event).hex();
        for (JsonNode log : receipt.path("logs")) {
            if (log.at("/topics/0").asText().equals(wanted)) {
                return Bytes32.parse(log.requiredAt("/topics/" + index).asText());
            }
        }
        throw new DevnetFailure("transaction " + hash + " did not log " + event);
    }

    @Override
    public String toString() {
        return hash + " in block " + block;
    }
}
