package dev.counterfoil.proxy.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.proxy.Message;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.judge.Limits;
import dev.counterfoil.proxy.judge.Passage;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes out of an answer to {@code tools/list} the tools that the agent may not call. All else passes unchanged. */
final class ToolList {
    private static final int LARGEST = 16 << 20;
    private static final Pattern END_OF_EVENT = Pattern.compile("\r\n\r\n|\n\n|\r\r");
    private static final Pattern DATA = Pattern.compile("(?md)^data: ?([^\r\n]*)\r?\n");

    private final Passage passage;
    private final Limits limits;
    private final Consumer<byte[]> out;
    private final Promise<Void> done = Promise.promise();

    /** A character for each byte. */
    private final StringBuilder waiting = new StringBuilder();

    private Future<Void> written = Future.succeededFuture();
    private int received;

    ToolList(Passage passage, Limits limits, Consumer<byte[]> out) {
        this.passage = passage;
        this.limits = limits;
        this.out = out;
    }

    /** Completes once all of the answer has been handed on. */
    Future<Void> filter(HttpClientResponse answer) {
        boolean events = String.valueOf(answer.getHeader("content-type"))
                .toLowerCase(Locale.ROOT)
                .startsWith("text/event-stream");
        answer.handler(piece -> take(piece, events)).endHandler(end -> {
            String rest = waiting.toString();
            write(events ? event(rest) : message(rest));
            written.onComplete(all -> done.tryComplete(), done::tryFail);
        });
        return done.future();
    }

    private void take(Buffer piece, boolean events) {
        received += piece.length();
        if (received > LARGEST) {
            done.tryFail(Code.UPSTREAM_FAILED.because("a list of tools is at most " + LARGEST + " bytes"));
            return;
        }
        int searched = Math.max(0, waiting.length() - 3);
        waiting.append(piece.toString(ISO_8859_1));
        for (Matcher end = END_OF_EVENT.matcher(waiting); events && end.find(searched); searched = 0) {
            write(event(waiting.substring(0, end.end())));
            waiting.delete(0, end.end());
        }
    }

    private void write(Future<String> next) {
        written = written.compose(before -> next).map(text -> {
            if (!done.future().isComplete()) {
                out.accept(passage.connection().masks.whole(text.getBytes(ISO_8859_1)));
            }
            return null;
        });
    }

    private Future<String> event(String event) {
        String data = DATA.matcher(event).results().map(line -> line.group(1)).collect(Collectors.joining("\n"));
        return message(data)
                .map(filtered -> filtered.equals(data)
                        ? event
                        : DATA.matcher(event)
                                .replaceAll("")
                                .stripTrailing()
                                .concat("\ndata: " + filtered + "\n\n")
                                .stripLeading());
    }

    private Future<String> message(String json) {
        JsonNode message;
        try {
            message = Message.JSON.readTree(json.getBytes(ISO_8859_1));
        } catch (IOException notJson) {
            return Future.succeededFuture(json);
        }
        if (!(message.path("result") instanceof ObjectNode result)
                || !(result.path("tools") instanceof ArrayNode tools)) {
            return Future.succeededFuture(json);
        }
        List<Future<Boolean>> allowed = tools.valueStream()
                .map(tool -> limits.mayCall(passage, tool.path("name").asText()))
                .toList();
        return Future.all(allowed).map(all -> {
            JsonNode before = result.deepCopy();
            for (int i = tools.size() - 1; i >= 0; i--) {
                if (!allowed.get(i).result()) {
                    tools.remove(i);
                }
            }
            if (result.has("cacheScope")) {
                result.put("cacheScope", "private");
            }
            return result.equals(before) ? json : new String(Json.write(message), ISO_8859_1);
        });
    }
}
