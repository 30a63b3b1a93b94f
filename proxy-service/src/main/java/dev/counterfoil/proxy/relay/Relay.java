package dev.counterfoil.proxy.relay;

import dev.counterfoil.core.pay.Challenge;
import dev.counterfoil.core.proxy.Masks;
import dev.counterfoil.core.proxy.Message;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.outbound.Upstreams;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.calls.CallLog;
import dev.counterfoil.proxy.calls.Ending;
import dev.counterfoil.proxy.judge.Limits;
import dev.counterfoil.proxy.judge.Passage;
import dev.counterfoil.proxy.pay.Purchase;
import dev.counterfoil.proxy.wire.Headers;
import dev.counterfoil.proxy.wire.Intake;
import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.core.streams.ReadStream;
import io.vertx.core.streams.WriteStream;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Carries one allowed call to its upstream and the answer back, each no faster than the other side takes it. */
final class Relay {
    private static final AttributeKey<UUID> LAST_CALL = AttributeKey.valueOf(Relay.class, "call");

    private final Passage passage;
    private final Limits limits;
    private final CallLog log;
    private final HttpClient client;
    private final @Nullable Purchase purchase;
    private final HttpServerResponse response;
    private final MessageDigest delivered = Hashes.newSha256();
    private @Nullable HttpClientRequest upstream;
    private @Nullable Bytes32 streamedDigest;
    private @Nullable Integer status;
    private long deliveredBytes;
    private boolean over;

    Relay(Passage passage, Limits limits, CallLog log, HttpClient client, @Nullable Purchase purchase) {
        this.client = client;
        this.purchase = purchase;
        this.passage = passage;
        this.limits = limits;
        this.log = log;
        this.response = passage.request.response();
        if (purchase != null) {
            response.headersEndHandler(head -> purchase.name(response.headers()));
        }
    }

    /** The connection goes to the address that was judged; the name serves only the Host header and the certificate. */
    void start() {
        if (over || response.closed()) {
            end(Ending.How.AGENT_LEFT);
            return;
        }
        response.closeHandler(closed -> end(Ending.How.AGENT_LEFT));
        WebUrl origin = passage.target().origin();
        client.request(new RequestOptions()
                        .setServer(passage.server())
                        .setSsl(origin.tls())
                        .setHost(
                                origin.host().startsWith("[")
                                        ? origin.host().replaceAll("[\\[\\]]", "")
                                        : origin.host())
                        .setPort(origin.port())
                        .setMethod(passage.request.method())
                        .setURI(passage.target().pathAndQuery())
                        .setHeaders(passage.headers().set("host", origin.authority())))
                .onComplete(this::send, this::failed);
    }

    private void send(HttpClientRequest request) {
        upstream = request;
        user(request).set(passage.id());
        request.exceptionHandler(this::failed).response().onComplete(this::answered, this::failed);
        Intake body = passage.body;
        if (over) {
            request.reset();
        } else if (passage.upgrades()) {
            // Without extensions nothing is compressed, so frames can be searched for the credential.
            request.headers()
                    .remove("sec-websocket-extensions")
                    .set("connection", "Upgrade")
                    .set("upgrade", "websocket");
            request.connect();
        } else if (!body.whole()) {
            stream(request, body);
        } else if (body.bytes().length() > 0 || passage.request.headers().contains("content-length")) {
            boolean last = purchase == null || purchase.asked();
            request.end(body.bytes()).onComplete(sent -> {
                if (last) {
                    passage.release();
                }
            });
        } else {
            request.end();
        }
    }

    private void stream(HttpClientRequest request, Intake body) {
        if (body.declared() < 0) {
            request.setChunked(true);
        } else {
            request.putHeader("content-length", Long.toString(body.declared()));
        }
        MessageDigest digest = Hashes.newSha256();
        digest.update(body.bytes().getBytes());
        request.write(body.bytes()).onComplete(sent -> passage.release());
        HttpServerRequest rest = passage.request;
        rest.exceptionHandler(lost -> end(Ending.How.AGENT_LEFT)).endHandler(end -> {
            streamedDigest = Bytes32.of(digest.digest());
            request.end();
        });
        rest.handler(piece -> {
                    digest.update(piece.getBytes());
                    pass(piece, rest, request);
                })
                .resume();
    }

    private void answered(HttpClientResponse answer) {
        if (over) {
            return;
        }
        status = answer.statusCode();
        answer.exceptionHandler(this::failed);
        if (purchase != null && purchase.asked()) {
            answer.pause();
            purchase.answered(answer.statusCode())
                    .onComplete(
                            noted -> {
                                deliver(answer);
                                answer.resume();
                            },
                            this::failed);
        } else if (purchase != null && status == 402 && !isEncoded(answer)) {
            Purchase.read(answer).onComplete(body -> challenged(purchase, answer, body), this::failed);
        } else {
            if (purchase != null) {
                passage.release();
            }
            deliver(answer);
        }
    }

    private void challenged(Purchase paying, HttpClientResponse answer, byte[] body) {
        Optional<Challenge> challenge = Challenge.inAnswer(answer.getHeader(Challenge.HEADER), body);
        if (over) {
            return;
        }
        if (challenge.isPresent()) {
            upstream = null;
            paying.pay(challenge.get()).onComplete(paid -> start(), this::failed);
        } else {
            head(answer);
            complete(passage.connection().masks.whole(body));
        }
    }

    private void deliver(HttpClientResponse answer) {
        if (over) {
            return;
        }
        Message message = passage.message();
        boolean listing =
                message != null && message.listsTools() && passage.connection().guarded() && answer.statusCode() == 200;
        if (isEncoded(answer) && (listing || !passage.connection().masks.isEmpty())) {
            failed(Code.UPSTREAM_FAILED.because("the upstream's answer has an encoding that the proxy cannot read"));
            return;
        }
        head(answer);
        if (answer.statusCode() == 101 && passage.upgrades()) {
            Sockets.join(passage, answer.netSocket(), this::count)
                    .onComplete(closed -> end(Ending.How.COMPLETE), this::failed);
        } else if (listing) {
            response.headers().remove("content-length");
            response.setChunked(true);
            new ToolList(passage, limits, bytes -> response.write(count(bytes)))
                    .filter(answer)
                    .onComplete(done -> complete(new byte[0]), this::failed);
        } else {
            body(answer);
        }
    }

    private static boolean isEncoded(HttpClientResponse answer) {
        String encoding = answer.getHeader("content-encoding");
        return encoding != null && !encoding.matches("(?i)identity|none|utf-8|");
    }

    private void head(HttpClientResponse answer) {
        Headers.forAgent(answer.headers(), passage.connection().masks, response.headers());
        response.setStatusCode(answer.statusCode()).putHeader(Headers.CALL, String.valueOf(passage.id()));

        if (passage.prefixed()) {
            Links.keepWithinProxy(response.headers(), passage.target(), passage.request);
        }
    }

    private void body(HttpClientResponse answer) {
        Masks.Flow masking = passage.connection().masks.flow();
        String stated = response.headers().get("content-length");
        boolean bodiless = passage.method().equals("HEAD") || answer.statusCode() == 204 || answer.statusCode() == 304;
        if (stated == null && !bodiless) {
            // A stream's head leaves at once, since its first event may be a long time coming.
            response.setChunked(true).write(Buffer.buffer());
        }
        long length = stated == null ? -1 : Long.parseLong(stated);
        var last = new Object() {
            long received;
            byte[] piece = new byte[0];
        };
        answer.endHandler(end -> complete(masking.pass(last.piece, true))).handler(piece -> {
            last.received += piece.length();
            if (last.received == length) {
                last.piece = piece.getBytes();
            } else if (!over) {
                pass(count(masking.pass(piece.getBytes(), false)), answer, response);
            }
        });
    }

    static void pass(Buffer piece, ReadStream<?> from, WriteStream<Buffer> to) {
        to.write(piece);
        if (to.writeQueueFull()) {
            from.pause();
            to.drainHandler(drained -> from.resume());
        }
    }

    private Buffer count(byte[] bytes) {
        delivered.update(bytes);
        deliveredBytes += bytes.length;
        return Buffer.buffer(bytes);
    }

    private void complete(byte[] last) {
        if (!over) {
            response.end(count(last));
            end(Ending.How.COMPLETE);
        }
    }

    /** Once the head has left, only hanging up can tell the agent that the rest is missing. */
    private void failed(Throwable cause) {
        if (over) {
            return;
        }
        end(
                cause instanceof Problem problem && problem.code() != Code.UPSTREAM_FAILED && purchase != null
                        ? Ending.How.NOT_PAID
                        : Ending.How.UPSTREAM_FAILED);
        // An agent may try again the moment that it hears, and must then find its purchase.
        (purchase == null ? Future.succeededFuture() : purchase.putDown()).onComplete(noted -> tell(cause));
    }

    private void tell(Throwable cause) {
        if (response.headWritten()) {
            passage.request.connection().close();
        } else {
            response.setChunked(false);
            Refusals.send(
                    passage,
                    cause instanceof Problem
                            ? cause
                            : Code.UPSTREAM_FAILED.because(Upstreams.why(cause).detail()));
        }
    }

    /** A connection goes back to the pool once its answer has arrived, which may be before that is passed on. */
    private void hangUp(HttpClientRequest request) {
        if (Objects.equals(user(request).get(), passage.id())) {
            request.connection().close();
        } else {
            request.response().onSuccess(answer -> answer.handler(unread -> {}).resume());
        }
    }

    private static Attribute<UUID> user(HttpClientRequest request) {
        return ((ConnectionBase) request.connection()).channel().attr(LAST_CALL);
    }

    private void end(Ending.How how) {
        if (over) {
            return;
        }
        over = true;
        passage.release();
        if (purchase != null) {
            var unused = how == Ending.How.COMPLETE ? purchase.finish() : purchase.putDown();
        }
        boolean unsent = !passage.body.whole() && streamedDigest == null;
        if (upstream != null && (how != Ending.How.COMPLETE || unsent || passage.upgrades())) {
            hangUp(upstream);
        }
        if (unsent && how == Ending.How.COMPLETE) {
            Refusals.drain(passage);
        }
        log.ended(
                passage.agent().operator(),
                new Ending(
                        Objects.requireNonNull(passage.id()),
                        how,
                        status,
                        (System.nanoTime() - passage.began) / 1_000_000,
                        deliveredBytes,
                        streamedDigest,
                        deliveredBytes == 0 ? null : Bytes32.of(delivered.digest()),
                        purchase == null ? null : purchase.payment()));
    }
}
