package dev.counterfoil.proxy.relay;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.counterfoil.core.proxy.Message;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.judge.Judge;
import dev.counterfoil.proxy.judge.Passage;
import dev.counterfoil.proxy.wire.Headers;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.Map;

/** Tells an agent why its call was not forwarded, or got no answer. */
final class Refusals {
    /** The start of the range that JSON-RPC leaves to servers. */
    private static final int RPC_REFUSED = -32000;

    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(10);

    private Refusals() {}

    static void send(Passage passage, Throwable failure) {
        passage.release();
        HttpServerRequest request = passage.request;
        HttpServerResponse response = request.response();
        if (response.closed()) {
            return;
        }
        Problem problem = Judge.problem(failure);
        if (problem.code() == Code.UNAUTHENTICATED && passage.proxied()) {
            problem = Code.PROXY_UNAUTHENTICATED.because(String.valueOf(problem.getMessage()));
        }
        Map<String, Object> document = problem.document();
        Message message = passage.message();
        if (message != null || document.containsKey("error")) {
            document.put("jsonrpc", "2.0");
            document.put("id", message != null && message.id().isValueNode() ? message.id() : NullNode.instance);
            document.putIfAbsent("error", Map.of("code", RPC_REFUSED, "message", String.valueOf(problem.getMessage())));
        }
        response.headers().clear().addAll(problem.headers());
        if (document.containsKey("jsonrpc") && problem.status() == 400) {
            // MCP clients look for the error's code only under this type.
            response.putHeader("content-type", "application/json");
        }
        if (passage.id() != null) {
            response.putHeader(Headers.CALL, passage.id().toString());
        }
        response.setStatusCode(problem.status()).end(Buffer.buffer(Json.write(document)));
        drain(passage);
    }

    /** So that a client which is still sending gets to read the answer, though not for ever. */
    static void drain(Passage passage) {
        HttpServerRequest request = passage.request;
        if (!request.isEnded()) {
            var vertx = passage.context.owner();
            long timer = vertx.setTimer(
                    LONGEST_DRAIN.toMillis(), late -> request.connection().close());
            request.handler(unread -> {})
                    .endHandler(end -> vertx.cancelTimer(timer))
                    .resume();
        }
    }
}
