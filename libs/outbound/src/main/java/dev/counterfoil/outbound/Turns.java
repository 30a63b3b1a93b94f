package dev.counterfoil.outbound;

import dev.counterfoil.outbound.Failure.Kind;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** One request at a time to each host with a rest after it, and only so many in all. Hosts are served in order. */
final class Turns {
    private final Vertx vertx;
    private final Duration longestWait;
    private final Map<String, Host> hosts = new HashMap<>();
    /** Hosts that are rested and have someone waiting. */
    private final Set<Host> ready = new LinkedHashSet<>();

    private int free;

    Turns(Vertx vertx, int concurrency, Duration longestWait) {
        this.vertx = vertx;
        this.free = concurrency;
        this.longestWait = longestWait;
    }

    /** Remembered only while it is in use, resting or waited for. */
    private static final class Host {
        final String name;
        final Set<Promise<Turn>> waiting = new LinkedHashSet<>();
        boolean taken;
        long restedAt = System.nanoTime();

        Host(String name) {
            this.name = name;
        }
    }

    /** The right to one request. It must be ended, once. */
    final class Turn {
        private final Host host;

        private Turn(Host host) {
            this.host = host;
        }

        void end(Duration rest) {
            synchronized (Turns.this) {
                free++;
                host.restedAt = System.nanoTime() + rest.toNanos();
                vertx.setTimer(Math.max(1, rest.toMillis()), fired -> rested(host));
                serve();
            }
        }
    }

    synchronized Future<Turn> take(String name) {
        Host host = hosts.computeIfAbsent(name, Host::new);
        if (host.restedAt - System.nanoTime() > longestWait.toNanos()) {
            return Future.failedFuture(new Stopped(Kind.HOST_BUSY));
        }
        Promise<Turn> turn = Promise.promise();
        long timer = vertx.setTimer(Math.max(1, longestWait.toMillis()), fired -> giveUp(host, turn));
        host.waiting.add(turn);
        review(host);
        return turn.future().onSuccess(given -> vertx.cancelTimer(timer));
    }

    private synchronized void rested(Host host) {
        host.taken = false;
        review(host);
    }

    private synchronized void giveUp(Host host, Promise<Turn> turn) {
        if (host.waiting.remove(turn)) {
            review(host);
            vertx.runOnContext(unlocked -> turn.fail(new Stopped(Kind.HOST_BUSY)));
        }
    }

    private void review(Host host) {
        if (host.taken) {
            return;
        } else if (host.waiting.isEmpty()) {
            ready.remove(host);
            hosts.remove(host.name);
        } else {
            ready.add(host);
        }
        serve();
    }

    private void serve() {
        while (free > 0 && !ready.isEmpty()) {
            Host host = removeFirst(ready);
            Promise<Turn> turn = removeFirst(host.waiting);
            host.taken = true;
            free--;
            vertx.runOnContext(unlocked -> turn.complete(new Turn(host)));
        }
    }

    private static <T> T removeFirst(Set<T> queue) {
        T first = queue.iterator().next();
        queue.remove(first);
        return first;
    }
}
