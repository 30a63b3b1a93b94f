package dev.counterfoil.chain.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.value.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.PoolOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLException;

/** One HTTP exchange, bounded in time and in bytes after decompression. It fails only with {@link RpcFailure}. */
final class Transport implements AutoCloseable {
    static final int LARGEST_ANSWER = 16 << 20;

    private final Vertx vertx;
    private final HttpClient http;

    Transport(Vertx vertx) {
        this.vertx = vertx;
        this.http = vertx.createHttpClient(
                new HttpClientOptions().setDecompressionSupported(true).setKeepAliveTimeout(20),
                new PoolOptions().setHttp1MaxSize(Lanes.MOST_IN_FLIGHT * Priority.values().length));
    }

    /** What came back, not yet parsed: that is no work for an event loop. */
    @SuppressWarnings("ArrayRecordComponent") // A body is read, never compared, and too large to copy.
    record Reply(int status, byte[] body) {
        /** Missing if the body is not JSON, as from a gateway in front of the node. */
        JsonNode json() {
            try {
                return Json.MAPPER.readTree(body);
            } catch (IOException e) {
                return MissingNode.getInstance();
            }
        }
    }

    Future<Reply> post(Endpoint node, Object request, Duration timeout) {
        Buffer body = Buffer.buffer(Json.write(request));
        Promise<Reply> reply = Promise.promise();
        long timer = vertx.setTimer(
                timeout.toMillis(),
                fired -> reply.tryFail(new RpcFailure(Kind.UNAVAILABLE, "no answer in " + timeout.toSeconds() + " s")));
        http.request(node.post().setConnectTimeout(timeout.toMillis()))
                .compose(exchange -> {
                    reply.future().onFailure(abandoned -> exchange.reset());
                    // Attached here, on the connection's own thread, so that no part of the body can pass unread.
                    return exchange.send(body).onSuccess(response -> collect(response, reply));
                })
                .onFailure(cause -> reply.tryFail(lost(cause)));
        return reply.future().onComplete(ended -> vertx.cancelTimer(timer));
    }

    /** The parts are joined once, at the end. A buffer that grew with them would copy a large answer many times over. */
    private static void collect(HttpClientResponse response, Promise<Reply> reply) {
        List<Buffer> parts = new ArrayList<>();
        var length = new AtomicInteger();
        response.handler(part -> {
                    if (length.addAndGet(part.length()) > LARGEST_ANSWER) {
                        reply.tryFail(new RpcFailure(Kind.TOO_LARGE, "over " + (LARGEST_ANSWER >> 20) + " MiB"));
                    } else {
                        parts.add(part);
                    }
                })
                .exceptionHandler(cause -> reply.tryFail(lost(cause)))
                .endHandler(end -> {
                    byte[] body =
                            new byte[parts.stream().mapToInt(Buffer::length).sum()];
                    int at = 0;
                    for (Buffer part : parts) {
                        part.getBytes(body, at);
                        at += part.length();
                    }
                    reply.tryComplete(new Reply(response.statusCode(), body));
                });
    }

    /** Only the cause's type is kept, since its message may repeat the URL. */
    private static RpcFailure lost(Throwable cause) {
        boolean tls = cause instanceof SSLException;
        return new RpcFailure(Kind.UNAVAILABLE, tls ? "the TLS handshake failed" : "the connection failed");
    }

    @Override
    public void close() {
        http.close();
    }
}
