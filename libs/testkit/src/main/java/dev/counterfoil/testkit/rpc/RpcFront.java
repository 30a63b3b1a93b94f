package dev.counterfoil.testkit.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A loopback HTTP front that makes a good node behave like a free or a faulty one. It starts faultless, and any
 * setting can change while it runs.
 *
 * <pre>{@code
 * try (var front = RpcFront.before(chain.url()).requestsPerSecond(5).blocksPerGetLogs(500)) {
 *     follow(front.url());
 * }
 * }</pre>
 */
public final class RpcFront implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final FaultyNode node;
    private final AtomicLong requests = new AtomicLong();
    private final Map<String, Long> calls = new ConcurrentHashMap<>();
    private final Map<Refused, Long> refusals = new ConcurrentHashMap<>();
    private volatile @Nullable RateLimit rate;
    private volatile Duration latency = Duration.ZERO;
    private volatile boolean refusesBatches;
    private volatile boolean down;
    private final AtomicReference<@Nullable String> stalling = new AtomicReference<>();

    private record Reply(int status, Object body) {}

    private RpcFront(HttpServer server, URI upstream) {
        this.server = server;
        node = new FaultyNode(new Upstream(upstream));
    }

    public static RpcFront before(URI node) {
        // The JDK's server has no other switch for TCP_NODELAY, and without it every answer stalls for 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            var front = new RpcFront(
                    HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024), node);
            front.server.createContext("/", front::serve);
            front.server.setExecutor(front.threads);
            front.server.start();
            return front;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** Past this many HTTP requests in any second, answers 429. A batch counts as one. */
    public RpcFront requestsPerSecond(int most) {
        rate = new RateLimit(most, false);
        return this;
    }

    /** The same, but each entry of a batch counts. Entries past the limit get errors; if all do, the status is 429. */
    public RpcFront callsPerSecond(int most) {
        rate = new RateLimit(most, true);
        return this;
    }

    public RpcFront blocksPerGetLogs(long most) {
        return blocksPerGetLogs(most, RangeRefusal.MONAD);
    }

    public RpcFront blocksPerGetLogs(long most, RangeRefusal refusal) {
        node.rangeLimit = new FaultyNode.RangeLimit(most, refusal);
        return this;
    }

    public RpcFront logsPerAnswer(int most) {
        return logsPerAnswer(most, SizeRefusal.INFURA);
    }

    public RpcFront logsPerAnswer(int most, SizeRefusal refusal) {
        node.sizeLimit = new FaultyNode.SizeLimit(most, refusal);
        return this;
    }

    /** Lifts the limits on rate, blocks and logs. */
    public RpcFront unlimited() {
        rate = null;
        node.rangeLimit = null;
        node.sizeLimit = null;
        return this;
    }

    /** A batch gets 403 and a single error. */
    public RpcFront refuseBatches(boolean refuse) {
        refusesBatches = refuse;
        return this;
    }

    public RpcFront refuseStateOverrides(boolean refuse) {
        node.refusesStateOverrides = refuse;
        return this;
    }

    /** Added once to every HTTP request. */
    public RpcFront latency(Duration delay) {
        latency = delay;
        return this;
    }

    /** Hides the node's newest blocks, with their state, logs and receipts. */
    public RpcFront lag(int blocks) {
        node.lag = blocks;
        return this;
    }

    /** Unless this is set, a range of logs that passes the head is cut short in silence, as some providers do. */
    public RpcFront refuseLogsPastHead(boolean refuse) {
        node.refusesLogsPastHead = refuse;
        return this;
    }

    /** Leaves these logs out of its answers, with no error. */
    public RpcFront loseLogs(Predicate<JsonNode> which) {
        node.loses = log -> {
            boolean lost = which.test(log);
            if (lost) {
                refusals.merge(Refused.LOST, 1L, Long::sum);
            }
            return lost;
        };
        return this;
    }

    public RpcFront shuffleLogs(boolean shuffle) {
        node.shuffles = shuffle;
        return this;
    }

    /** Logs come without their block's time, as from older nodes. */
    public RpcFront omitLogTimes(boolean omit) {
        node.omitsTimes = omit;
        return this;
    }

    /** Refuses the logs of blocks before this one. */
    public RpcFront pruneBelow(long block) {
        node.prunedBelow = block;
        return this;
    }

    /** Answers null for transactions and receipts in blocks before this one, as a node with a short index does. */
    public RpcFront forgetTransactionsBelow(long block) {
        node.indexesFrom = block;
        return this;
    }

    /** Answers null for the blocks before this one, as a node started from a snapshot does. */
    public RpcFront forgetBlocksBelow(long block) {
        node.blocksFrom = block;
        return this;
    }

    /** Refuses to read storage, as a node does that no longer has the block's state. */
    public RpcFront refuseStorage(boolean refuse) {
        node.keepsNoState = refuse;
        return this;
    }

    /** The next call of this method that travels alone is never answered. */
    public RpcFront stallNext(String method) {
        stalling.set(method);
        return this;
    }

    /** Hangs up on every request. The port stays bound, so that nothing else can take it meanwhile. */
    public RpcFront goDown() {
        down = true;
        return this;
    }

    public RpcFront comeBack() {
        down = false;
        return this;
    }

    /** Calls received, served or not. Each entry of a batch is one. */
    public long calls() {
        return calls.values().stream().mapToLong(Long::longValue).sum();
    }

    /** HTTP requests received. A batch is one. */
    public long requests() {
        return requests.get();
    }

    public long calls(String method) {
        return calls.getOrDefault(method, 0L);
    }

    /** Calls refused. A request that is refused whole, as a batch or while down, is one. */
    public long refusals() {
        return refusals.values().stream().mapToLong(Long::longValue).sum();
    }

    public long refusals(Refused reason) {
        return refusals.getOrDefault(reason, 0L);
    }

    public void resetCounts() {
        calls.clear();
        requests.set(0);
        refusals.clear();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    /** Closing an exchange that has no answer, as when the node behind is gone, closes the connection. */
    private void serve(HttpExchange exchange) throws IOException {
        requests.incrementAndGet();
        try (exchange) {
            JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            for (JsonNode call : request.isArray() ? request : List.of(request)) {
                calls.merge(call.path("method").asText(), 1L, Long::sum);
            }
            if (down) {
                refusals.merge(Refused.DOWN, 1L, Long::sum);
                return;
            }
            String method = request.path("method").asText();
            if (method.equals(stalling.getAndUpdate(next -> method.equals(next) ? null : next))) {
                refusals.merge(Refused.STALLED, 1L, Long::sum);
                Thread.sleep(Long.MAX_VALUE);
            }
            Reply reply = request.isArray() ? batch(request) : single(request, admit(1) == 1);
            Thread.sleep(latency.toMillis());
            byte[] body = Json.write(reply.body());
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Reply batch(JsonNode batch) throws IOException {
        if (refusesBatches) {
            return refuse(batch, new Refusal(Refused.BATCH, 403, -32600, "batch requests are not supported"));
        }
        int admitted = admit(batch.size());
        List<Object> answers = new ArrayList<>();
        for (JsonNode call : batch) {
            answers.add(single(call, answers.size() < admitted).body());
        }
        return new Reply(admitted == 0 ? 429 : 200, answers);
    }

    private Reply single(JsonNode call, boolean admitted) throws IOException {
        if (!admitted) {
            return refuse(call, new Refusal(Refused.RATE, 429, -32005, "rate limit exceeded"));
        }
        try {
            return new Reply(200, node.answer(call));
        } catch (Refusal refusal) {
            return refuse(call, refusal);
        }
    }

    private int admit(int entries) {
        RateLimit limit = rate;
        return limit == null ? entries : limit.admit(entries, System.nanoTime());
    }

    private Reply refuse(JsonNode request, Refusal refusal) {
        refusals.merge(refusal.reason(), 1L, Long::sum);
        return new Reply(refusal.status(), refusal.answerTo(request));
    }
}
