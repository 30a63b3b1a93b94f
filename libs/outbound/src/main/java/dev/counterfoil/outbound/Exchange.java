package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.outbound.Failure.Kind;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import javax.net.ssl.SSLException;

/** One request on a connection of its own, which is closed however the request ends. */
final class Exchange {
    private static final String USER_AGENT = "Counterfoil/0.1 (self-hosted ERC-8004 index)";
    private static final long LOOK_EVERY_MILLIS = 25;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final Vertx vertx;
    private final Request request;
    private final int maxBytes;
    private final Promise<Outcome> outcome = Promise.promise();
    private final Buffer body = Buffer.buffer();
    private boolean looking;

    Exchange(Vertx vertx, Request request, int maxBytes) {
        this.vertx = vertx;
        this.request = request;
        this.maxBytes = maxBytes;
    }

    static boolean redirects(int status, Map<String, String> headers) {
        return REDIRECTS.contains(status) && headers.containsKey("location");
    }

    /** Never fails. The deadline also covers the wait for {@code server}. */
    Future<Outcome> run(HttpClient http, Future<SocketAddress> server, Duration deadline) {
        long millis = Math.max(1, deadline.toMillis());
        long timer = vertx.setTimer(millis, fired -> fail(Kind.TIMEOUT));
        server.compose(address -> outcome.future().isComplete()
                        ? Future.failedFuture(new Stopped(Kind.TIMEOUT))
                        : http.request(options(address)))
                .compose(this::send)
                .onFailure(this::lost);
        return outcome.future().onComplete(ended -> vertx.cancelTimer(timer));
    }

    /** The connection goes to {@code server}; the name serves only the Host header and the certificate check. */
    private RequestOptions options(SocketAddress server) {
        WebUrl url = request.url();
        var options = new RequestOptions()
                .setServer(server)
                .setSsl(url.tls())
                .setHost(url.host().replaceAll("[\\[\\]]", ""))
                .setPort(url.port())
                .setMethod(HttpMethod.valueOf(request.method()))
                .setURI(url.target())
                .setFollowRedirects(false)
                .putHeader("accept", "application/json, */*;q=0.5");
        request.headers().forEach(options::putHeader);
        return options.putHeader("host", url.authority())
                .putHeader("user-agent", USER_AGENT)
                .putHeader("accept-encoding", "identity");
    }

    private Future<HttpClientResponse> send(HttpClientRequest open) {
        open.exceptionHandler(this::lost).connection().exceptionHandler(this::lost);
        outcome.future().onComplete(ended -> open.connection().close());
        if (outcome.future().isComplete()) {
            return Future.failedFuture(new Stopped(Kind.TIMEOUT));
        }
        // Attached before sending, so that no part of the body can pass unread.
        open.response().onSuccess(this::read);
        return request.body().length == 0 ? open.send() : open.send(Buffer.buffer(request.body()));
    }

    private void read(HttpClientResponse response) {
        var headers = new HashMap<String, String>();
        response.headers().forEach((name, value) -> headers.putIfAbsent(name.toLowerCase(Locale.ROOT), value));
        var head = new Answer(request.url(), response.statusCode(), Map.copyOf(headers), new byte[0]);
        String encoding = head.header("content-encoding").orElse("").strip().toLowerCase(Locale.ROOT);
        boolean plain = encoding.isEmpty() || encoding.equals("identity");
        response.exceptionHandler(this::lost);
        if (redirects(head.status(), headers) || enough(head.body())) {
            outcome.tryComplete(head);
            return;
        }
        response.endHandler(end -> finish(head, plain || body.length() == 0 ? "identity" : encoding));
        response.handler(part -> {
            if (outcome.future().isComplete()) {
                return;
            }
            int room = maxBytes - body.length();
            body.appendBuffer(part, 0, Math.min(room, part.length()));
            if (part.length() <= room) {
                if (plain && request.enough().isPresent()) {
                    lookSoon(head);
                }
            } else if (plain && enough(body.getBytes())) {
                finish(head, "identity");
            } else {
                fail(Kind.TOO_LARGE);
            }
        });
    }

    /** A look goes over the whole body, so one for each packet would let a trickle of them occupy the event loop. */
    private void lookSoon(Answer head) {
        if (!looking) {
            looking = true;
            vertx.setTimer(LOOK_EVERY_MILLIS, later -> {
                looking = false;
                if (!outcome.future().isComplete() && enough(body.getBytes())) {
                    finish(head, "identity");
                }
            });
        }
    }

    private boolean enough(byte[] sofar) {
        return request.enough().filter(test -> test.test(sofar)).isPresent();
    }

    /** Some servers compress unasked. Inflating here, not as bytes arrive, means no more than the cap is ever made. */
    private void finish(Answer head, String encoding) {
        try (InputStream decoded = decoder(encoding, new ByteArrayInputStream(body.getBytes()))) {
            byte[] content = decoded.readNBytes(maxBytes);
            outcome.tryComplete(
                    decoded.read() < 0
                            ? new Answer(head.url(), head.status(), head.headers(), content)
                            : Failure.of(Kind.TOO_LARGE));
        } catch (IOException e) {
            fail(Kind.UNSUPPORTED);
        }
    }

    private static InputStream decoder(String encoding, InputStream sent) throws IOException {
        return switch (encoding) {
            case "identity" -> sent;
            case "gzip", "x-gzip" -> new GZIPInputStream(sent);
            case "deflate" -> new InflaterInputStream(sent);
            default -> throw new IOException("an unknown content encoding");
        };
    }

    private void lost(Throwable cause) {
        outcome.tryComplete(cause instanceof Stopped stopped ? stopped.failure : Failure.of(kind(cause)));
    }

    private void fail(Kind kind) {
        outcome.tryComplete(Failure.of(kind));
    }

    /** In doubt the failure is ours: a network that we cannot reach also throws ConnectException. */
    static Kind kind(Throwable failure) {
        Kind kind = Kind.CONNECTION_FAILED;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ConnectTimeoutException || cause instanceof SslHandshakeTimeoutException) {
                return Kind.TIMEOUT;
            } else if (cause instanceof TooLongFrameException) {
                return Kind.TOO_LARGE;
            } else if (cause instanceof ConnectException
                    && String.valueOf(cause.getMessage()).contains("refused")) {
                return Kind.CONNECTION_REFUSED;
            } else if (cause instanceof ClosedChannelException || cause instanceof SocketException) {
                return Kind.CONNECTION_FAILED;
            } else if (cause instanceof SSLException) {
                kind = Kind.TLS;
            }
        }
        return kind;
    }
}
