package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.outbound.Failure.Kind;
import dev.counterfoil.outbound.OutboundConfig.Reach;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.SocketAddress;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * The one client for strangers' URLs. It reaches only the addresses that its guard allows, on every redirect, and
 * is bounded in bytes, time and pace. Whatever a server does, the result is an {@link Outcome}; nothing is retried.
 */
@Singleton
public final class Outbound implements AutoCloseable {
    static final int MOST_REDIRECTS = 5;
    private static final int LARGEST_HEAD = 64 * 1024;

    private final Vertx vertx;
    private final OutboundConfig config;
    private final Guard guard;
    private final Turns turns;
    private final HttpClient http;

    @Inject
    public Outbound(Vertx vertx, OutboundConfig config) {
        this(vertx, config, Guard.of(config.reach(), vertx), new HttpClientOptions());
    }

    Outbound(Vertx vertx, OutboundConfig config, Guard guard, HttpClientOptions options) {
        if (config.concurrency() < 1
                || config.maxBytes() < 1
                || config.timeout().toMillis() < 1) {
            throw new InvalidInput("counterfoil.outbound: concurrency, max-bytes and timeout must be positive");
        }
        this.vertx = vertx;
        this.config = config;
        this.guard = guard;
        this.turns = new Turns(vertx, config.concurrency(), config.maxWait());
        this.http = vertx.createHttpClient(options.setKeepAlive(false)
                .setVerifyHost(true)
                .setMaxHeaderSize(LARGEST_HEAD)
                .setConnectTimeout(Math.toIntExact(config.timeout().toMillis()))
                .setSslHandshakeTimeout(config.timeout().toMillis())
                .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS));
    }

    public Uni<Outcome> get(WebUrl url) {
        return send(Request.get(url));
    }

    public Uni<Outcome> send(Request request) {
        return start(request, false);
    }

    /**
     * For an operator's own URL. It follows no redirect, so the request may carry a secret, and waits for no turn, so
     * strangers who name the same host cannot delay it.
     *
     * @param allowed whether the admin has allowed this origin, which may then be private
     */
    public Uni<Outcome> deliver(Request request, boolean allowed) {
        var hop = new Hop(
                request,
                allowed && config.reach() == Reach.PUBLIC,
                request.timeout().orElse(config.timeout()),
                0);
        return Uni.createFrom().completionStage(() -> new Exchange(vertx, request, config.maxBytes())
                .run(http, Future.succeededFuture(hop).compose(this::server), hop.timeLeft())
                .toCompletionStage());
    }

    /** The queue that a request to this URL waits in. On loopback, each port stands for a host of its own. */
    public static String host(WebUrl url) {
        return Guard.evident(url).filter(InetAddress::isLoopbackAddress).isPresent() ? url.authority() : url.host();
    }

    /** For a URL that the admin chose, which may be private. Its redirects are a stranger's again. */
    Uni<Outcome> sendToOwn(Request request) {
        return start(request, config.reach() == Reach.PUBLIC);
    }

    /** Whether the URL alone shows that it is out of reach. */
    public boolean refuses(WebUrl url) {
        return guard.refuses(url);
    }

    private Uni<Outcome> start(Request request, boolean own) {
        var first = new Hop(request, own, request.timeout().orElse(config.timeout()), 0);
        return Uni.createFrom().completionStage(() -> queue(first).toCompletionStage());
    }

    private record Hop(Request request, boolean own, Duration timeLeft, int redirects) {}

    private Future<Outcome> queue(Hop hop) {
        WebUrl url = hop.request().url();
        if (!hop.own() && guard.refuses(url)) {
            return Future.succeededFuture(Failure.of(guard.refusal()));
        }
        return turns.take(host(url))
                .compose(turn -> exchange(hop, turn), busy -> Future.succeededFuture(Failure.of(Kind.HOST_BUSY)));
    }

    private Future<Outcome> exchange(Hop hop, Turns.Turn turn) {
        long began = System.nanoTime();
        return new Exchange(vertx, hop.request(), config.maxBytes())
                .run(http, Future.succeededFuture(hop).compose(this::server), hop.timeLeft())
                .compose(outcome -> {
                    turn.end(Rest.after(outcome, config.gap(), Instant.now()));
                    return follow(hop, outcome, hop.timeLeft().minusNanos(System.nanoTime() - began));
                });
    }

    /** A stranger's server is given as the judged address itself, so that nothing resolves the name again. */
    private Future<SocketAddress> server(Hop hop) {
        WebUrl url = hop.request().url();
        return hop.own()
                ? Future.succeededFuture(SocketAddress.inetSocketAddress(url.port(), url.host()))
                : guard.admit(url)
                        .map(address -> SocketAddress.inetSocketAddress(new InetSocketAddress(address, url.port())));
    }

    private Future<Outcome> follow(Hop hop, Outcome outcome, Duration timeLeft) {
        if (!(outcome instanceof Answer answer) || !Exchange.redirects(answer.status(), answer.headers())) {
            return Future.succeededFuture(outcome);
        } else if (hop.redirects() == MOST_REDIRECTS) {
            return Future.succeededFuture(Failure.of(Kind.TOO_MANY_REDIRECTS));
        }
        return answer.header("location")
                .flatMap(answer.url()::resolve)
                .map(next -> hop.request().redirected(answer.status(), next))
                .map(next -> queue(new Hop(next, false, timeLeft, hop.redirects() + 1)))
                .orElseGet(() -> Future.succeededFuture(Failure.of(Kind.BAD_REDIRECT)));
    }

    @PreDestroy
    @Override
    public void close() {
        http.close();
    }
}
