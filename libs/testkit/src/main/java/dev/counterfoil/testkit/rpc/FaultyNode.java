package dev.counterfoil.testkit.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers one call as a limited or lagging node would. {@link RpcFront} documents the settings. */
final class FaultyNode {
    /** Where the block stands among the parameters of the calls that read state. */
    private static final Map<String, Integer> BLOCK_PARAMETER = Map.of(
            "eth_call", 1, "eth_getCode", 1, "eth_getBalance", 1, "eth_getTransactionCount", 1, "eth_getStorageAt", 2);

    record RangeLimit(long blocks, RangeRefusal refusal) {}

    record SizeLimit(int logs, SizeRefusal refusal) {}

    volatile @Nullable RangeLimit rangeLimit;
    volatile @Nullable SizeLimit sizeLimit;
    volatile boolean refusesStateOverrides;
    volatile boolean refusesLogsPastHead;
    volatile int lag;
    volatile long prunedBelow;
    volatile long indexesFrom;
    volatile long blocksFrom;
    volatile boolean keepsNoState;
    volatile boolean shuffles;
    volatile boolean omitsTimes;
    volatile Predicate<JsonNode> loses = log -> false;

    private final Upstream node;

    FaultyNode(Upstream node) {
        this.node = node;
    }

    JsonNode answer(JsonNode call) throws Refusal, IOException {
        String method = call.path("method").asText();
        if (!(call.path("params") instanceof ArrayNode params)) {
            return method.equals("eth_blockNumber") ? result(call, hex(head())) : node.ask(call);
        }
        if (refusesStateOverrides && method.equals("eth_call") && params.size() > 2) {
            throw new Refusal(Refused.STATE_OVERRIDE, 200, -32602, "too many arguments, want at most 2");
        }
        if (keepsNoState && method.equals("eth_getStorageAt")) {
            throw new Refusal(Refused.PRUNED, 200, -32602, "Block requested not found");
        }
        if (method.equals("eth_getLogs") && params.path(0) instanceof ObjectNode filter && !filter.has("blockHash")) {
            return logs(call, filter);
        }
        if (blocksFrom > 0
                && method.equals("eth_getBlockByNumber")
                && number(params.path(0), blocksFrom) < blocksFrom) {
            return result(call, null);
        }
        if (indexesFrom > 0 && method.matches("eth_getTransaction(Receipt|ByHash)")) {
            JsonNode answer = node.ask(call);
            return number(answer.at("/result/blockNumber"), indexesFrom) < indexesFrom ? result(call, null) : answer;
        }
        return lag == 0 ? node.ask(call) : lagging(call, method, params);
    }

    private JsonNode logs(JsonNode call, ObjectNode filter) throws Refusal, IOException {
        long head = head();
        long from = number(filter.path("fromBlock"), head);
        long to = number(filter.path("toBlock"), head);
        RangeLimit range = rangeLimit;
        if (range != null && to - from + 1 > range.blocks()) {
            throw range.refusal().of(range.blocks(), to - from + 1);
        }
        if (from < prunedBelow) {
            throw new Refusal(Refused.PRUNED, 200, 4444, "pruned history unavailable");
        }
        if (to > head && refusesLogsPastHead) {
            throw new Refusal(Refused.PAST_HEAD, 200, -32602, "block range extends beyond current head block");
        }
        if (from > head) {
            return result(call, Json.MAPPER.createArrayNode());
        }
        filter.put("fromBlock", hex(from)).put("toBlock", hex(Math.min(to, head)));
        JsonNode answer = node.ask(call);
        SizeLimit size = sizeLimit;
        if (size != null && answer.path("result").size() > size.logs()) {
            long firstOver = number(answer.path("result").path(size.logs()).path("blockNumber"), head);
            throw size.refusal().of(size.logs(), from, Math.max(from, firstOver - 1));
        }
        if (answer.path("result") instanceof ArrayNode logs) {
            spoil(logs);
        }
        return answer;
    }

    private void spoil(ArrayNode logs) {
        List<JsonNode> kept =
                logs.valueStream().filter(loses.negate()).collect(Collectors.toCollection(ArrayList::new));
        if (shuffles) {
            Collections.shuffle(kept, new Random(kept.size()));
        }
        if (omitsTimes) {
            kept.forEach(log -> ((ObjectNode) log).remove("blockTimestamp"));
        }
        logs.removeAll().addAll(kept);
    }

    private JsonNode lagging(JsonNode call, String method, ArrayNode params) throws Refusal, IOException {
        long head = head();
        Integer position = BLOCK_PARAMETER.get(method);
        if (method.equals("eth_blockNumber")) {
            return result(call, hex(head));
        } else if (method.equals("eth_getBlockByNumber")) {
            return pin(params, 0, head) ? node.ask(call) : result(call, null);
        } else if (position != null && !pin(params, position, head)) {
            throw new Refusal(Refused.PAST_HEAD, 200, -32000, "header not found");
        }
        // Blocks, transactions and receipts that are asked for by hash.
        JsonNode answer = node.ask(call);
        JsonNode found = answer.path("result");
        boolean unseen = number(found.path("blockNumber"), head) > head || number(found.path("number"), head) > head;
        return unseen ? result(call, null) : answer;
    }

    /** Makes a tag mean the lagging head. False if the parameter names a block past it. */
    private static boolean pin(ArrayNode params, int position, long head) {
        long block = number(params.path(position), head);
        if (params.size() == position) {
            params.add(hex(block));
        } else if (params.path(position).isTextual()) {
            params.set(position, hex(block));
        }
        return block <= head;
    }

    private long head() throws IOException {
        return Math.max(0, node.head() - lag);
    }

    private static long number(JsonNode block, long head) {
        String text = block.asText();
        if (text.startsWith("0x")) {
            return Long.decode(text);
        }
        return text.equals("earliest") ? 0 : head;
    }

    private static String hex(long number) {
        return "0x" + Long.toHexString(number);
    }

    private static JsonNode result(JsonNode call, @Nullable Object value) {
        ObjectNode answer = Json.MAPPER.createObjectNode().put("jsonrpc", "2.0");
        answer.set("id", call.get("id"));
        return answer.putPOJO("result", value);
    }
}
