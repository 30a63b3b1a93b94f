package dev.counterfoil.chain.rpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.chain.rpc.Transport.Reply;
import io.vertx.core.AsyncResult;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Sends one chain's calls: in order of priority, at the node's pace, in batches where it can, and to the next node when
 * one is down or spent. Every retry happens here. All of it runs on the one thread it is given.
 */
final class Dispatcher {
    private static final Logger LOG = Logger.getLogger(Dispatcher.class);
    private static final int MOST_OPEN_CALLS = 50_000;
    private static final int SPARE_ATTEMPTS = 2;
    private static final long OUTAGE_PAUSE = 100;
    private static final long BLOCK_PAUSE = 500;

    private final long chainId;
    private final List<Node> nodes;
    private final Transport transport;
    private final ScheduledExecutorService thread;
    private final Lanes lanes = new Lanes();
    private final Set<Call<?>> open = ConcurrentHashMap.newKeySet();

    private volatile Node node;
    private boolean verifying;
    private long resumeAt = Long.MIN_VALUE;
    private @Nullable Future<?> wakeUp;

    Dispatcher(long chainId, List<Endpoint> endpoints, Transport transport, ScheduledExecutorService thread) {
        this.chainId = chainId;
        this.nodes = endpoints.stream().map(Node::new).toList();
        this.node = nodes.get(0);
        this.transport = transport;
        this.thread = thread;
    }

    /** The node in use. */
    Node node() {
        return node;
    }

    /** Turns to this node, since the one in use is behind it. */
    void prefer(Endpoint ahead) {
        for (Node other : nodes) {
            if (other.endpoint.equals(ahead) && !other.equals(node)) {
                LOG.warnf("Chain %d: node %s is behind; turning to %s", chainId, node.endpoint, ahead);
                node = other;
            }
        }
    }

    void turn() {
        node = nodes.get((nodes.indexOf(node) + 1) % nodes.size());
    }

    boolean paced() {
        return node.pace.limited(now());
    }

    /** From any thread. The call's answer is sure to complete. */
    void submit(Call<?> call) {
        open.add(call);
        Future<?> expiry = thread.schedule(() -> expire(call), call.priority.patience.toMillis(), MILLISECONDS);
        var unused = call.answer.whenComplete((result, failure) -> {
            open.remove(call);
            expiry.cancel(false);
        });
        if (thread.isShutdown() || open.size() > MOST_OPEN_CALLS) {
            call.answer.completeExceptionally(new RpcFailure(Kind.UNAVAILABLE, "no more calls are being taken"));
            return;
        }
        thread.execute(() -> enqueue(call));
    }

    private void enqueue(Call<?> call) {
        lanes.add(call);
        // Behind whatever else is being submitted, so that calls made together travel together.
        wakeIn(0);
    }

    /** After the thread has been shut down. */
    void abandon() {
        open.forEach(call -> call.answer.completeExceptionally(new RpcFailure(Kind.UNAVAILABLE, "shutting down")));
    }

    private void expire(Call<?> call) {
        call.answer.completeExceptionally(new RpcFailure(
                paced() ? Kind.RATE_LIMITED : Kind.UNAVAILABLE,
                "no answer in " + call.priority.patience.toSeconds() + " s"));
    }

    private void wakeIn(long millis) {
        if (wakeUp != null) {
            wakeUp.cancel(false);
        }
        wakeUp = thread.schedule(this::sendWhatIsDue, millis, MILLISECONDS);
    }

    private void sendWhatIsDue() {
        for (Optional<Priority> next = lanes.next(); next.isPresent() && !verifying; next = lanes.next()) {
            Priority priority = next.get();
            long now = now();
            long due = Math.max(resumeAt, node.pace.earliest(priority));
            if (due > now) {
                wakeIn(due - now);
                return;
            }
            node.pace.sent(priority, now);
            if (node.verified) {
                send(node, priority, lanes.take(priority, node.batch.size()));
            } else {
                verify(node, priority);
            }
        }
    }

    private void post(Node to, Object request, Priority priority, Consumer<AsyncResult<Reply>> then) {
        transport
                .post(to.endpoint, request, priority.timeout)
                .onComplete(reply -> thread.execute(() -> {
                    wakeIn(0);
                    then.accept(reply);
                }));
    }

    private void verify(Node unknown, Priority priority) {
        verifying = true;
        Call<Long> call = Call.chainId();
        post(unknown, call.request(0), call.priority, reply -> {
            verifying = false;
            try {
                long served = read(call, reply);
                if (served != chainId) {
                    throw new RpcFailure(Kind.WRONG_CHAIN, "it has id " + served + ", not " + chainId);
                }
                unknown.pace.accepted(now());
                unknown.verified = true;
            } catch (RpcFailure failure) {
                if (failure.kind() == Kind.RATE_LIMITED) {
                    slowDown(unknown, priority);
                } else {
                    leave(unknown, failure);
                    lanes.waiting().forEach(waiting -> countOutage(waiting, failure));
                }
            }
        });
    }

    private void send(Node to, Priority priority, List<Call<?>> calls) {
        post(to, calls.size() == 1 ? calls.get(0).request(0) : Batch.request(calls), priority, reply -> {
            lanes.landed(priority);
            if (calls.size() == 1) {
                settleAlone(to, calls.get(0), reply);
            } else {
                settleBatch(to, calls, reply);
            }
        });
    }

    private <T> void settleAlone(Node from, Call<T> call, AsyncResult<Reply> reply) {
        try {
            T result = read(call, reply);
            served(from, 1);
            call.answer.complete(result);
        } catch (RpcFailure failure) {
            if (failure.kind() != Kind.RATE_LIMITED && failure.kind() != Kind.UNAVAILABLE) {
                from.pace.accepted(now());
            }
            retryOrFail(from, call, failure);
        }
    }

    /**
     * Nodes turn batches away in too many ways to list: whole or entry by entry, for their size or as so many requests.
     * So no error inside a batch is final. What was not answered goes again in a smaller one, and at last alone.
     */
    private void settleBatch(Node from, List<Call<?>> calls, AsyncResult<Reply> reply) {
        Batch.Outcome outcome = reply.succeeded() ? Batch.settle(calls, reply.result()) : Batch.Outcome.INCOMPLETE;
        if (outcome == Batch.Outcome.ANSWERED) {
            served(from, calls.size());
            return;
        }
        for (int i = calls.size() - 1; i >= 0; i--) {
            lanes.putBack(calls.get(i));
        }
        if (outcome == Batch.Outcome.FORBIDDEN) {
            from.batch.forbidden(calls.size(), OptionalLong.empty(), now());
        } else {
            from.batch.lowerTo(calls.size() / 4);
        }
        if (outcome == Batch.Outcome.RATE_LIMITED) {
            slowDown(from, calls.get(0).priority);
        } else if (reply.cause() instanceof RpcFailure failure && failure.kind() == Kind.UNAVAILABLE) {
            leave(from, failure);
        }
    }

    private void served(Node by, int calls) {
        by.pace.accepted(now());
        by.batch.served(calls, now());
        if (by.reportedDown) {
            by.reportedDown = false;
            LOG.infof("Chain %d: node %s answers again", chainId, by.endpoint);
        }
    }

    private void retryOrFail(Node from, Call<?> call, RpcFailure failure) {
        if (failure.kind() == Kind.PAST_HEAD && !call.waitedForBlock) {
            // Behind one URL, the node that named the head may be a moment ahead of the one that was asked.
            call.waitedForBlock = true;
            var unused = thread.schedule(() -> enqueue(call), BLOCK_PAUSE, MILLISECONDS);
            return;
        }
        switch (failure.kind()) {
            case RATE_LIMITED -> slowDown(from, call.priority);
            case UNAVAILABLE -> {
                leave(from, failure);
                countOutage(call, failure);
            }
            default -> call.answer.completeExceptionally(failure);
        }
        lanes.putBack(call);
    }

    private void slowDown(Node refusing, Priority priority) {
        refusing.pace.refused(priority, now());
        if (nodes.size() > 1 && refusing.pace.spent(now())) {
            leave(refusing, new RpcFailure(Kind.RATE_LIMITED));
        }
    }

    private void countOutage(Call<?> call, RpcFailure failure) {
        if (++call.outages >= nodes.size() + SPARE_ATTEMPTS) {
            call.answer.completeExceptionally(failure);
        }
    }

    /** Turns to the next node. This one must name its chain again, as something else may come up at its address. */
    private void leave(Node down, RpcFailure failure) {
        down.verified = false;
        if (!down.reportedDown) {
            down.reportedDown = true;
            LOG.warnf("Chain %d: node %s failed (%s)", chainId, down.endpoint, failure.getMessage());
        }
        if (down.equals(node)) {
            turn();
            resumeAt = now() + OUTAGE_PAUSE;
        }
    }

    private static <T> T read(Call<T> call, AsyncResult<Reply> reply) {
        if (reply.failed()) {
            throw (RpcFailure) reply.cause();
        }
        return call.read(reply.result());
    }

    static long now() {
        return System.nanoTime() / 1_000_000;
    }
}
