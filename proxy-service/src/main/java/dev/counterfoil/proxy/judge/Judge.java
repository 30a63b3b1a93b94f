package dev.counterfoil.proxy.judge;

import dev.counterfoil.core.proxy.BadMessage;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.platform.problem.Problems;
import dev.counterfoil.proxy.calls.CallLog;
import dev.counterfoil.proxy.setup.Connection;
import dev.counterfoil.proxy.setup.Setup;
import dev.counterfoil.proxy.setup.Setups;
import io.smallrye.mutiny.Uni;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Decides whether a request is forwarded. Whatever it decides of a known agent is recorded before anyone hears of it. */
@Singleton
public class Judge {
    /** A larger body is parsed and searched off the event loop. */
    private static final int QUICK_TO_READ = 32 * 1024;

    private static final Duration STILL_CURRENT = Duration.ofMillis(100);

    private final Agents agents;
    private final Setups setups;
    private final Decoys decoys;
    private final Limits limits;
    private final CallLog log;

    private record Known(Agents.Agent agent, Setup setup, Decoys.Planted planted) {}

    /** What a body turned out to be. A decoy in it counts even if it is refused. */
    private record Examined(
            Map<Decoys.Plant, String> touched, @Nullable RuntimeException refusal) {}

    Judge(Agents agents, Setups setups, Decoys decoys, Limits limits, CallLog log) {
        this.agents = agents;
        this.setups = setups;
        this.decoys = decoys;
        this.limits = limits;
        this.log = log;
    }

    /** Succeeds once the call is allowed and its record is durable. Otherwise it fails with what the agent is told. */
    public Future<Void> judge(Passage passage) {
        RuntimeException unreadable = refusalOf(() -> passage.target = Reading.target(passage));
        return passage.when(identify(passage)).transform(known -> {
            if (known.failed()) {
                return stranger(passage, known.cause());
            }
            passage.agent = known.result().agent;
            return decide(passage, known.result(), unreadable).transform(decided -> record(passage, decided));
        });
    }

    private Uni<Known> identify(Passage passage) {
        String key = passage.presentedKey();
        if (key == null) {
            return Uni.createFrom()
                    .failure(Code.UNAUTHENTICATED.because(
                            "send an agent key as a Bearer token, as x-api-key, or as the proxy's password"));
        }
        return agents.holding(key).chain(agent -> setups.of(agent.operator())
                .chain(setup -> decoys.planted().map(planted -> new Known(agent, setup, planted))));
    }

    /** A planted key may well be the only one that an intruder sends. */
    private Future<Void> stranger(Passage passage, Throwable refusal) {
        return passage.when(
                        decoys.planted().chain(planted -> decoys.report(planted.touchedBy(passage, new byte[0]), null)))
                .transform(reported -> Future.failedFuture(refusal));
    }

    private Future<Void> decide(Passage passage, Known known, @Nullable RuntimeException unreadable) {
        RuntimeException unrouted = unreadable != null ? unreadable : route(passage, known);
        Connection connection = passage.connection;
        boolean looking = connection == null || !Boolean.FALSE.equals(connection.terms.mcp());
        return passage.body
                .read(
                        passage.context.owner(),
                        known.agent.operator(),
                        looking,
                        connection != null && connection.guarded())
                .compose(read -> unrouted != null || System.nanoTime() - passage.began < STILL_CURRENT.toNanos()
                        ? judgeBody(passage, known.planted, unrouted)
                        : passage.when(identify(passage))
                                .compose(now -> judgeBody(passage, now.planted, routeAgain(passage, now))));
    }

    private static @Nullable RuntimeException route(Passage passage, Known known) {
        passage.agent = known.agent;
        return refusalOf(() -> passage.connection = known.setup.route(passage.target(), known.agent.name()));
    }

    /** An agent must not keep a pause or a new rule waiting by sending its body slowly. */
    private static @Nullable RuntimeException routeAgain(Passage passage, Known now) {
        boolean wasGuarded = passage.connection != null && passage.connection.guarded();
        RuntimeException unrouted = route(passage, now);
        boolean unseen =
                !wasGuarded && !passage.body.whole() && passage.connection != null && passage.connection.guarded();
        return unseen
                ? Code.UNAVAILABLE.because("the connection changed while the body was arriving; try again")
                : unrouted;
    }

    private Future<Void> judgeBody(Passage passage, Decoys.Planted planted, @Nullable RuntimeException unrouted) {
        Future<Examined> examining = passage.body.bytes().length() <= QUICK_TO_READ
                ? Future.succeededFuture(examine(passage, planted))
                : passage.context.executeBlocking(() -> examine(passage, planted), false);
        return examining.compose(examined -> {
            passage.touchedDecoy = !examined.touched.isEmpty();
            Future<Void> reported = passage.touchedDecoy
                    ? passage.when(decoys.report(examined.touched, passage.agent))
                    : Future.succeededFuture();
            RuntimeException refusal = unrouted != null ? unrouted : examined.refusal;
            return reported.compose(done -> refusal == null ? limits.apply(passage) : Future.failedFuture(refusal));
        });
    }

    private static Examined examine(Passage passage, Decoys.Planted planted) {
        byte[] body = passage.body.bytes().getBytes();
        passage.bodyDigest = passage.body.whole() && body.length > 0 ? Bytes32.of(Hashes.sha256(body)) : null;
        RuntimeException refusal = refusalOf(() -> passage.message = Reading.message(passage, body));
        return new Examined(planted.touchedBy(passage, body), refusal);
    }

    private Future<Void> record(Passage passage, AsyncResult<Void> decided) {
        Problem refusal = decided.succeeded() ? null : problem(decided.cause());
        return passage.when(
                        log.record(passage.agent().operator(), passage.agent().id(), passage.call(refusal)))
                .transform(recorded -> {
                    if (recorded.failed()) {
                        // Another call took the admitted decision first, which is a denial like any other.
                        boolean lostRace =
                                refusal == null && problem(recorded.cause()).code() == Code.DENIED;
                        return lostRace
                                ? record(passage, Future.failedFuture(recorded.cause()))
                                : Future.failedFuture(recorded.cause());
                    }
                    passage.id = recorded.result();
                    return refusal == null ? Future.succeededFuture() : Future.failedFuture(refusal);
                });
    }

    /** A bad MCP message is also answered as JSON-RPC would. */
    public static Problem problem(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return problem(failure.getCause());
        }
        return failure instanceof BadMessage bad
                ? Code.INVALID_REQUEST
                        .because(String.valueOf(bad.getMessage()))
                        .with("jsonrpc", "2.0")
                        .with("error", Map.of("code", bad.rpcCode(), "message", String.valueOf(bad.getMessage())))
                : Problems.of(failure);
    }

    private static @Nullable RuntimeException refusalOf(Runnable reading) {
        try {
            reading.run();
            return null;
        } catch (InvalidInput | BadMessage | Problem refusal) {
            return refusal;
        }
    }
}
