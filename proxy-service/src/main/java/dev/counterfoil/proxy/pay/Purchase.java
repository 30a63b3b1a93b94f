package dev.counterfoil.proxy.pay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.counterfoil.core.pay.Challenge;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.http.Peer;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.judge.Passage;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The paying of one call, if its upstream asks for that. It is paid at most once. Only its event loop touches it. */
public final class Purchase {
    private static final String HEADER = "Counterfoil-Payment";

    private final Till till;
    private final Passage passage;
    /** The key of the purchase that this call carries, once it has one; null if the agent brought its own. */
    private Future<@Nullable UUID> carried = Future.succeededFuture();

    private JsonNode answer = MissingNode.getInstance();
    private boolean asked;

    private Purchase(Till till, Passage passage) {
        this.till = till;
        this.passage = passage;
    }

    /** Null unless the connection pays, the request can be sent twice, and the agent has brought no payment of its own. */
    public static @Nullable Purchase of(Till till, Passage passage) {
        boolean payable = passage.connection().terms.pay()
                && passage.body.whole()
                && !passage.upgrades()
                && Challenge.PAYMENT_HEADERS.stream().noneMatch(passage.headers()::contains);
        return payable ? new Purchase(till, passage) : null;
    }

    /** The body of an answer that may be a challenge. */
    public static Future<byte[]> read(HttpClientResponse answer) {
        Promise<byte[]> whole = Promise.promise();
        Buffer body = Buffer.buffer();
        answer.endHandler(end -> whole.tryComplete(body.getBytes())).handler(piece -> {
            if (body.length() + piece.length() > Challenge.LARGEST) {
                whole.tryFail(Code.UPSTREAM_FAILED.because(
                        "the upstream's 402 is larger than " + Challenge.LARGEST + " bytes"));
            } else {
                body.appendBuffer(piece);
            }
        });
        return whole.future();
    }

    public boolean asked() {
        return asked;
    }

    /** The payment's id, once the signer has given one. */
    public @Nullable UUID payment() {
        return answer.hasNonNull("id") ? UUID.fromString(answer.path("id").asText()) : null;
    }

    /** Tells the agent, in any answer. */
    public void name(MultiMap headers) {
        if (payment() != null) {
            headers.set(HEADER, String.valueOf(payment()));
        }
    }

    /** Adds the payment to the headers that the upstream gets, or fails with what the agent is told. */
    public Future<Void> pay(Challenge challenge) {
        asked = true;
        // The upstream may have repeated the connection's credential, and the signer records part of this.
        JsonNode masked = Json.read(passage.connection().masks.whole(Json.write(challenge.document())), JsonNode.class);
        return ask(masked)
                .compose(reply -> isSpent() && agentsKey() == null
                        ? finish().compose(gone -> ask(masked))
                        : Future.succeededFuture(reply))
                .compose(reply -> {
                    if (reply.status() != 200 || isSpent()) {
                        return refuse(reply);
                    }
                    passage.headers()
                            .set(
                                    answer.path("header_name").asText(),
                                    answer.path("header_value").asText());
                    return Future.succeededFuture();
                });
    }

    /** Takes note of the answer to the paid request, before the agent hears it. Fails if the agent is told otherwise. */
    public Future<Void> answered(int status) {
        if (status < 400) {
            return Future.succeededFuture();
        }
        return status == 402 && isSettled() ? finish().compose(gone -> Future.failedFuture(alreadyPaid())) : putDown();
    }

    /** The outcome is unknown, unless it was known before. It never fails. */
    public Future<Void> putDown() {
        return release(till::putDown);
    }

    /** The agent knows how it ended, unless it was put down before. It never fails. */
    public Future<Void> finish() {
        return release(till::forget);
    }

    private Future<Void> release(Function<UUID, Uni<?>> how) {
        carried = carried.compose(id -> id == null ? Future.succeededFuture() : passage.when(how.apply(id)))
                .otherwiseEmpty()
                .mapEmpty();
        return carried.mapEmpty();
    }

    private Future<Peer.Reply> ask(JsonNode challenge) {
        Bytes32 likeness = passage.likeness(Objects.requireNonNullElse(agentsKey(), ""));
        carried = agentsKey() == null ? passage.when(till.take(likeness)) : carried;
        return carried.compose(id -> passage.when(till.ask(
                        passage.agentKey(),
                        String.valueOf(id == null ? likeness : id),
                        challenge,
                        passage.connection().name)))
                .onSuccess(reply -> answer = reply.json());
    }

    private Future<Void> refuse(Peer.Reply reply) {
        if (isSettled()) {
            return finish().compose(gone -> Future.failedFuture(alreadyPaid()));
        } else if (isSpent()) {
            return Future.failedFuture(about(Code.CONFLICT.because(
                    "the payment for this Idempotency-Key was never made, and now cannot be; use a new key")));
        } else if (reply.status() == 202) {
            // A client that knows nothing of us would take a 202 for the goods.
            return Future.failedFuture(about(Code.APPROVAL_PENDING
                    .because(answer.path("detail").asText())
                    .retryAfter(Long.parseLong(Objects.requireNonNullElse(reply.retryAfter(), "1")))));
        }
        Problem refusal = about(till.signer().refusal(reply));
        // Only a refusal of this very payment shows that nothing was signed under its key.
        boolean neverSigned = List.of("refused", "declined", "lapsed").contains(state());
        return (neverSigned ? finish() : putDown()).compose(done -> Future.failedFuture(refusal));
    }

    private Problem alreadyPaid() {
        return about(Code.ALREADY_PAID.because("an earlier attempt at this request was paid, in transaction "
                + answer.at("/payment/tx_hash").asText() + ", and the seller will not serve it again; "
                + (agentsKey() == null ? "repeating it now" : "a new Idempotency-Key") + " buys it anew"));
    }

    private Problem about(Problem problem) {
        return answer.has("payment") ? problem.with("payment", answer.path("payment")) : problem;
    }

    private @Nullable String agentsKey() {
        return passage.request.getHeader("idempotency-key");
    }

    private String state() {
        return answer.path("state").asText();
    }

    private boolean isSettled() {
        return state().equals("settled");
    }

    /** Whether the chain shows that it never was paid, and never can be. */
    private boolean isSpent() {
        return state().equals("expired") || state().equals("cancelled");
    }
}
