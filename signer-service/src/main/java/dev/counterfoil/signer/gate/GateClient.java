package dev.counterfoil.signer.gate;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.core.pay.Judgement;
import dev.counterfoil.core.pay.Order;
import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.platform.access.Enforcers;
import dev.counterfoil.platform.http.Peer;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.signer.SignerConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Asks the Gate, always with the caller's own token: the signer has no authority but to say that it is the signer. */
@Singleton
public class GateClient {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Peer gate;
    private final Enforcers enforcers;

    @RegisterForReflection
    record Question(
            String chain,
            Address payee,
            Usd amountUsd,
            Instant validBefore,
            Bytes32 nonce,
            @Nullable String connection,
            Signing signing) {}

    @RegisterForReflection
    record Signing(Address wallet, List<String> approved) {}

    @RegisterForReflection(targets = {Said.class, Held.class, Reason.class})
    @JsonIgnoreProperties(ignoreUnknown = true)
    record Said(
            UUID id,
            Level decision,
            List<Reason> reasons,
            @Nullable Held hold) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Held(Usd amountUsd, Instant expiresAt, boolean binding) {}

    GateClient(Vertx vertx, SignerConfig config, Enforcers enforcers) {
        this.gate = new Peer(vertx, "the Gate", config.gateUrl(), PATIENCE);
        this.enforcers = enforcers;
    }

    public static Secret credential(RoutingContext http) {
        return new Secret(http.request().getHeader("Authorization"));
    }

    /** Fails with a problem if the Gate gives no verdict. Asking again about one payment never holds its amount twice. */
    public Uni<Judgement> check(Secret agent, Payment payment, Instant validBefore) {
        Order order = payment.order();
        var question = new Question(
                Long.toString(order.chain()),
                order.payee(),
                order.amountUsd(),
                validBefore,
                order.nonce(),
                order.connection(),
                new Signing(order.wallet(), payment.approvedWarnings()));
        return enforcers
                .proof()
                .chain(proof -> gate.send(
                        HttpMethod.POST,
                        "/api/gate/check",
                        Map.of("authorization", agent.text(), Enforcers.HEADER, proof.text()),
                        question))
                .map(reply -> reply.status() == 200 ? judgement(reply, question) : refusal(gate.refusal(reply)));
    }

    public Uni<?> enrol(Secret operator, String agent, Address wallet) {
        return gate.send(
                        HttpMethod.POST,
                        "/api/agents/" + agent + "/wallets",
                        Map.of("authorization", operator.text()),
                        Map.of("address", wallet))
                .invoke(reply -> {
                    if (reply.status() != 200) {
                        throw gate.refusal(reply);
                    }
                });
    }

    /** If that fails, the hold lapses by itself. */
    public Uni<?> release(Secret operator, UUID hold) {
        return gate.send(HttpMethod.DELETE, "/api/gate/holds/" + hold, Map.of("authorization", operator.text()), null)
                .onFailure()
                .recoverWithNull();
    }

    private static Judgement judgement(Peer.Reply reply, Question asked) {
        Said said = Json.read(reply.body().getBytes(), Said.class);
        Held hold = said.hold();
        boolean covered = hold != null
                && hold.binding()
                && hold.amountUsd().equals(asked.amountUsd())
                && !hold.expiresAt().isBefore(asked.validBefore());
        return new Judgement(
                said.id(),
                said.decision(),
                said.reasons().stream()
                        .filter(reason -> reason.level().worseThan(Level.LOG))
                        .toList(),
                covered ? asked.validBefore() : null);
    }

    private static Judgement refusal(Problem problem) {
        if (problem.code() != Code.DENIED) {
            throw problem;
        }
        return new Judgement(
                null,
                Level.BLOCK,
                List.of(new Reason("not_signable", Level.BLOCK, String.valueOf(problem.getMessage()))),
                null);
    }
}
