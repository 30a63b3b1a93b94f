package dev.counterfoil.chain.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.chain.rpc.Transport.Reply;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Several calls in one request. A call's id is its position. */
final class Batch {
    enum Outcome {
        ANSWERED,
        RATE_LIMITED,
        /** The node takes no batch of this size. */
        FORBIDDEN,
        INCOMPLETE
    }

    private Batch() {}

    static List<Map<String, Object>> request(List<Call<?>> calls) {
        return IntStream.range(0, calls.size())
                .mapToObj(id -> calls.get(id).request(id))
                .toList();
    }

    /** Completes the calls that got a result, and leaves the others open. */
    static Outcome settle(List<Call<?>> calls, Reply reply) {
        JsonNode body = reply.json();
        if (!body.isArray()) {
            if (Refusals.classify(reply.status(), body).kind() == Kind.RATE_LIMITED) {
                return Outcome.RATE_LIMITED;
            }
            return reply.status() < 500 ? Outcome.FORBIDDEN : Outcome.INCOMPLETE;
        }
        var troubles = EnumSet.noneOf(Kind.class);
        for (JsonNode response : body) {
            int id = response.path("id").asInt(-1);
            try {
                if (id < 0 || id >= calls.size()) {
                    throw Refusals.classify(reply.status(), response);
                }
                complete(calls.get(id), reply.status(), response);
            } catch (RpcFailure failure) {
                troubles.add(failure.kind());
            }
        }
        if (troubles.contains(Kind.RATE_LIMITED)) {
            return Outcome.RATE_LIMITED;
        }
        return calls.stream().allMatch(call -> call.answer.isDone()) ? Outcome.ANSWERED : Outcome.INCOMPLETE;
    }

    private static <T> void complete(Call<T> call, int status, JsonNode response) {
        call.answer.complete(call.read(status, response));
    }
}
