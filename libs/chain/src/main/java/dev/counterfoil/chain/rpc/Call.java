package dev.counterfoil.chain.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One JSON-RPC call, from being asked to being answered, given up or cancelled. */
final class Call<T> {
    final Priority priority;
    final CompletableFuture<T> answer = new CompletableFuture<>();
    private final String method;
    private final List<?> params;
    private final Function<JsonNode, T> decode;

    private @Nullable Function<byte[], Optional<T>> stream;
    int outages;
    boolean waitedForBlock;

    Call(Priority priority, String method, List<?> params, Function<JsonNode, T> decode) {
        this.priority = priority;
        this.method = method;
        this.params = params;
        this.decode = decode;
    }

    static Call<Long> chainId() {
        return new Call<>(Priority.CHECK, "eth_chainId", List.of(), Wire::quantity);
    }

    /** A call that can be slow or huge travels alone, so that it holds up no other. */
    boolean batchable() {
        return !method.equals("eth_getLogs") && !method.equals("eth_call");
    }

    Map<String, Object> request(int id) {
        return Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", params);
    }

    /** For a call whose answers are large: reads a good one from its bytes, and gives nothing for any other. */
    Call<T> streaming(Function<byte[], Optional<T>> reader) {
        this.stream = reader;
        return this;
    }

    /** The result in a reply to this call alone, or else an {@link RpcFailure}. */
    T read(Transport.Reply reply) {
        try {
            Optional<T> streamed = stream == null ? Optional.empty() : stream.apply(reply.body());
            return streamed.orElseGet(() -> read(reply.status(), reply.json()));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw malformed();
        }
    }

    private RpcFailure malformed() {
        return new RpcFailure(Kind.UNAVAILABLE, "its answer to " + method + " is malformed");
    }

    /** The result in the node's response to this call, or else an {@link RpcFailure}. */
    T read(int status, JsonNode response) {
        if (response.hasNonNull("error") || !response.has("result")) {
            throw Refusals.classify(status, response);
        }
        try {
            return decode.apply(response.get("result"));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw malformed();
        }
    }
}
