package dev.counterfoil.proxy.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.counterfoil.core.proxy.Message;
import dev.counterfoil.core.proxy.RuleContext;
import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.proxy.Terms;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.proxy.calls.Call;
import dev.counterfoil.proxy.rules.Finding;
import dev.counterfoil.proxy.setup.Connection;
import dev.counterfoil.proxy.wire.Headers;
import dev.counterfoil.proxy.wire.Intake;
import dev.counterfoil.proxy.wire.Tunnel;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request on its way through the proxy, and what has been learnt of it so far. Only its event loop touches it. */
public final class Passage {
    private static final int LONGEST_RECORDED = 1024;

    public final HttpServerRequest request;
    public final Context context;
    public final Intake body;
    public final long began = System.nanoTime();

    final @Nullable Tunnel tunnel;

    Agents.@Nullable Agent agent;

    @Nullable
    Target target;

    @Nullable
    Connection connection;

    @Nullable
    Message message;

    @Nullable
    Bytes32 bodyDigest;

    @Nullable
    MultiMap headers;

    @Nullable
    SocketAddress server;

    @Nullable
    String admitted;

    @Nullable
    UUID id;

    List<Finding> findings = List.of();
    boolean touchedDecoy;

    public Passage(HttpServerRequest request, Context context) {
        this.request = request;
        this.context = context;
        this.body = new Intake(request);
        this.tunnel = Tunnel.of(request.connection());
    }

    /** Whether the upstream's URL was written as the path of ours. */
    public boolean prefixed() {
        return tunnel == null && request.uri().startsWith("/");
    }

    /** Whether the client takes us for a proxy, and so expects a 407. */
    public boolean proxied() {
        return tunnel == null && !prefixed();
    }

    public boolean upgrades() {
        return "websocket".equalsIgnoreCase(request.getHeader("upgrade"));
    }

    public String method() {
        return request.method().name();
    }

    public Agents.Agent agent() {
        return Objects.requireNonNull(agent);
    }

    public String agentKey() {
        return Objects.requireNonNull(presentedKey());
    }

    @Nullable
    String presentedKey() {
        String own = Headers.agentKey(request.headers());
        return own == null && tunnel != null ? tunnel.agentKey() : own;
    }

    /** The same for identical requests of one agent. Headers are left out, since SDKs count their retries in them. */
    public Bytes32 likeness(String salt) {
        return Bytes32.of(Hashes.sha256(
                Json.write(List.of(agent().id(), method(), target().toString(), String.valueOf(bodyDigest), salt))));
    }

    public Target target() {
        return Objects.requireNonNull(target);
    }

    public Connection connection() {
        return Objects.requireNonNull(connection);
    }

    public @Nullable Message message() {
        return message;
    }

    /** As the upstream gets them. */
    public MultiMap headers() {
        return Objects.requireNonNull(headers);
    }

    public SocketAddress server() {
        return Objects.requireNonNull(server);
    }

    /** Of its record; null until it has one. */
    public @Nullable UUID id() {
        return id;
    }

    /** Forgets the body, once it has been sent or refused. */
    public void release() {
        body.release();
        message =
                message == null ? null : new Message(message.id(), message.method(), message.tool(), NullNode.instance);
    }

    public RuleContext ruleContext() {
        RuleContext plain = RuleContext.of(method(), target(), agent().name(), connection().name);
        return message == null || message.tool() == null ? plain : plain.calling(message.tool(), message.arguments());
    }

    /** Comes back to this request's event loop, unless the answer is there already. */
    public <T> Future<T> when(CompletableFuture<T> answer) {
        return answer.isDone() && !answer.isCompletedExceptionally()
                ? Future.succeededFuture(answer.join())
                : Future.fromCompletionStage(answer, context);
    }

    public <T> Future<T> when(Uni<T> answer) {
        return when(answer.subscribeAsCompletionStage());
    }

    Call call(@Nullable Problem refusal) {
        boolean pathIsSafe = target != null
                && !touchedDecoy
                && !Headers.holdsKey(target.path())
                && target.path().length() <= LONGEST_RECORDED;
        String tool = message == null ? null : message.tool();
        return new Call(
                agent().name(),
                connection == null ? null : connection.name,
                connection == null ? null : connection.version,
                Json.quotable(method()),
                target == null ? null : target.origin().origin(),
                pathIsSafe ? target().path() : null,
                target == null || target.query() == null
                        ? null
                        : Bytes32.of(Hashes.sha256(target.query().getBytes(UTF_8))),
                bodyDigest,
                message == null ? null : message.method(),
                tool == null || connection == null ? null : Terms.namespaced(connection.name, tool),
                refusal == null ? Call.Decision.ALLOW : Call.Decision.DENY,
                refusal == null ? null : refusal.code().name().toLowerCase(Locale.ROOT),
                refusal == null ? null : refusal.getMessage(),
                findings.isEmpty() ? null : findings,
                refusal == null ? admitted : null);
    }
}
