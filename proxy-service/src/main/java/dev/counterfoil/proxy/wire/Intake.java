package dev.counterfoil.proxy.wire;

import dev.counterfoil.core.proxy.Sniffer;
import dev.counterfoil.platform.problem.Problem.Code;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Reads as much of a request's body as must be seen before it is judged: all of one that could be JSON or is small, and
 * only the start of any other. The request is left paused.
 */
public final class Intake {
    public static final int LARGEST_JSON = 32 << 20;

    private static final int SMALL = 64 * 1024;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long MOST_HELD =
            Math.max(LARGEST_JSON, Runtime.getRuntime().maxMemory() / 8);
    private static final AtomicLong HELD = new AtomicLong();

    private final HttpServerRequest request;
    private final Promise<Void> read = Promise.promise();
    private final Buffer bytes = Buffer.buffer();
    private final long declared;
    private Sniffer.Start start = Sniffer.Start.UNDECIDED;
    private boolean whole;
    private long reserved;

    public Intake(HttpServerRequest request) {
        this.request = request;
        String length = request.getHeader("content-length");
        this.declared =
                length != null ? Long.parseLong(length) : request.headers().contains("transfer-encoding") ? -1 : 0;
        this.whole = declared == 0;
    }

    /** As the agent stated it; -1 if it is chunked. */
    public long declared() {
        return declared;
    }

    /** Whether {@link #bytes} is all of it. */
    public boolean whole() {
        return whole;
    }

    public Buffer bytes() {
        return bytes;
    }

    public boolean mayBeJson() {
        return start == Sniffer.Start.JSON;
    }

    /**
     * Fails with a problem.
     *
     * @param looking whether JSON is looked into at all
     * @param guarded whether JSON that is too large to look into is refused, rather than streamed
     */
    public Future<Void> read(Vertx vertx, boolean looking, boolean guarded) {
        if (whole) {
            return Future.succeededFuture();
        }
        long timer = vertx.setTimer(
                PATIENCE.toMillis(),
                late -> read.tryFail(Code.INVALID_REQUEST.because("the body did not arrive within two minutes")));
        request.exceptionHandler(
                lost -> read.tryFail(Code.INVALID_REQUEST.because("the body broke off or is malformed")));
        request.endHandler(end -> {
            whole = true;
            read.tryComplete();
        });
        request.handler(piece -> take(piece, looking, guarded)).resume();
        return read.future().onComplete(done -> vertx.cancelTimer(timer));
    }

    private void take(Buffer piece, boolean looking, boolean guarded) {
        if (read.future().isComplete()) {
            return;
        }
        int before = bytes.length();
        bytes.appendBuffer(piece);
        reserved += piece.length();
        boolean room = HELD.addAndGet(piece.length()) <= MOST_HELD || bytes.length() <= SMALL;
        start = start == Sniffer.Start.UNDECIDED ? Sniffer.start(bytes::getByte, before, bytes.length()) : start;
        boolean needed = looking && start != Sniffer.Start.OTHER;
        boolean fits = Math.max(declared, bytes.length()) <= LARGEST_JSON;
        if ((declared > 0 && declared <= SMALL) || (needed && fits && room)) {
            return;
        }
        request.pause();
        if (!needed || !guarded) {
            read.complete();
        } else {
            read.fail(
                    fits
                            ? Code.OVERLOADED.because("too many large bodies are being judged at once; try again")
                            : Code.BODY_TOO_LARGE.because(
                                    "a JSON body that rules must see is at most " + LARGEST_JSON + " bytes"));
        }
    }

    /** It no longer counts against the bound on bodies in memory. */
    public void release() {
        HELD.addAndGet(-reserved);
        reserved = 0;
    }
}
