package dev.counterfoil.indexer;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Mined;
import dev.counterfoil.devnet.Wallet;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Makes any address on the local chain emit any log, by lending it a program for one transaction. */
record Emitter(Devnet chain, Wallet sender) {
    Mined emit(Address from, List<String> topics, String data) {
        String payload = data.substring(2);
        String size = "62%06x".formatted(payload.length() / 2);
        var pushes = new StringBuilder();
        topics.forEach(topic -> pushes.insert(0, "7f" + topic.substring(2)));
        String log = pushes + size + "5f" + "a" + topics.size() + "00";
        // CODECOPY the payload, which follows the program, and LOG it.
        int start = 10 + log.length() / 2;
        String program = size + "62%06x".formatted(start) + "5f39" + log + payload;

        String own = chain.rpc().call("eth_getCode", from.hex(), "latest").asText();
        chain.rpc().call("anvil_setCode", from.hex(), "0x" + program);
        try {
            return sender.calls(from, "anything()");
        } finally {
            chain.rpc().call("anvil_setCode", from.hex(), own);
        }
    }

    /** In two's complement. */
    static String word(BigInteger number) {
        return "0x%064x".formatted(number.mod(BigInteger.TWO.pow(256)));
    }

    /** The ABI encoding of numbers and byte strings. */
    static String encode(Object... values) {
        var head = new StringBuilder("0x");
        var tail = new StringBuilder();
        for (Object value : values) {
            if (value instanceof byte[] bytes) {
                head.append("%064x".formatted(32 * values.length + tail.length() / 2));
                tail.append("%064x".formatted(bytes.length))
                        .append(HexFormat.of().formatHex(Arrays.copyOf(bytes, (bytes.length + 31) / 32 * 32)));
            } else {
                head.append(word(new BigInteger(value.toString())), 2, 66);
            }
        }
        return head.append(tail).toString();
    }
}
