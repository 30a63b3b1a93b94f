package dev.counterfoil.proxy.wire;

import dev.counterfoil.core.proxy.Sniffer;
import dev.counterfoil.platform.problem.Problem.Code;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads as much of a request's body as must be seen before it is judged: all of one that could be JSON or is small, and
 * only the start of any other. The request is left paused.
 */
public final class Intake {
    public static final int LARGEST_JSON = 32 << 20;

    private static final int SMALL = 64 * 1024;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long MOST_HELD =
            Math.max(3L * LARGEST_JSON / 2, Runtime.getRuntime().maxMemory() / 8);
    private static final long MOST_HELD_BY_ONE = Math.max(LARGEST_JSON, MOST_HELD / 2);
    private static final Map<Long, AtomicLong> HELD_BY = new ConcurrentHashMap<>();
    private static final AtomicLong HELD = new AtomicLong();

    private final HttpServerRequest request;
    private final Promise<Void> read = Promise.promise();
    private Buffer bytes = Buffer.buffer();
    private @Nullable AtomicLong heldByOperator;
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
    public Future<Void> read(Vertx vertx, long operator, boolean looking, boolean guarded) {
        if (whole) {
            return Future.succeededFuture();
        }
        heldByOperator = HELD_BY.computeIfAbsent(operator, first -> new AtomicLong());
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
        boolean room = reserve(piece.length()) || bytes.length() <= SMALL;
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

    /** Whether there is room, both in all and in its operator's share. */
    private boolean reserve(long more) {
        reserved += more;
        long own = heldByOperator == null ? 0 : heldByOperator.addAndGet(more);
        return HELD.addAndGet(more) <= MOST_HELD && own <= MOST_HELD_BY_ONE;
    }

    /** Forgets what was read, since an answer may stream for long. */
    public void release() {
        if (reserved > 0) {
            reserve(-reserved);
            bytes = Buffer.buffer();
        }
    }
}
