package dev.counterfoil.signer.paying;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.pay.Challenge;
import dev.counterfoil.core.pay.Coin;
import dev.counterfoil.core.pay.Offer;
import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.pay.State;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.access.Enforcers;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.signer.book.Book;
import dev.counterfoil.signer.gate.GateClient;
import dev.counterfoil.signer.keys.Wallets;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.math.BigInteger;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Where an agent asks to pay. */
@Path("/api/pay")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Signer")
@Startup
public class PayResource {
    private static final Duration TRANSFER_LIFE = Duration.ofMinutes(2);
    private static final String OUTCOMES = "Refused is 403. Awaiting approval is 202: repeat the request to collect it."
            + " Under one Idempotency-Key a request always gives the same authorization.";

    private final Cashier cashier;
    private final Coins coins;
    private final Wallets wallets;
    private final Facilitator facilitator;
    private final Enforcers enforcers;
    private final Book book;

    public record X402Request(
            @Schema(required = true, description = "The seller's challenge, decoded")
            JsonNode paymentRequired,

            @Schema(description = "Only the proxy sets this") @Nullable
            String connection) {
        public X402Request {
            Json.required(paymentRequired, "payment_required");
        }
    }

    /** The header to repeat the request with. The state is other than {@code signed} only in a repeat. */
    public record X402Payment(UUID id, State state, String headerName, String headerValue, Payment payment) {}

    public record TransferRequest(
            @Schema(required = true) Account to,

            @Schema(
                    required = true,
                    description =
                            "Whole tokens, with a decimal point; without one, the smallest units of a token named by its address")
            String amount,

            @Schema(required = true, description = "A symbol or an address")
            String token,

            @Schema(description = "Needed only where several chains are followed") @Nullable
            String chain) {
        public TransferRequest {
            Json.required(to, "to");
            Json.required(amount, "amount");
            Json.required(token, "token");
        }
    }

    /** The hash is the facilitator's word until the state is {@code settled}. */
    public record Transfer(UUID id, State state, Bytes32 txHash, Payment payment) {}

    PayResource(
            Cashier cashier, Coins coins, Wallets wallets, Facilitator facilitator, Enforcers enforcers, Book book) {
        this.cashier = cashier;
        this.coins = coins;
        this.wallets = wallets;
        this.facilitator = facilitator;
        this.enforcers = enforcers;
        this.book = book;
    }

    @POST
    @Path("/x402")
    @Operation(
            summary = "Sign a payment for an x402 challenge, if the Gate allows it (agent key)",
            description = OUTCOMES)
    public Uni<X402Payment> x402(@Context RoutingContext http, X402Request request) {
        Caller caller = Caller.of(http).require(Role.AGENT);
        Challenge challenge = field("payment_required", () -> Challenge.of(request.paymentRequired()));
        String key = Params.idempotencyKey(http);
        Uni<?> permitted =
                request.connection() == null ? Uni.createFrom().voidItem() : enforcers.require(http, "connection");
        return permitted
                .chain(() -> wallets.payer(caller))
                .chain(payer -> offerIn(challenge, payer)
                        .map(offer -> new Ask(
                                payer, GateClient.credential(http), challenge, offer, key, request.connection())))
                .chain(ask -> cashier.pay(ask)
                        .map(payment -> new X402Payment(
                                payment.id(),
                                payment.state(),
                                challenge.paymentHeader(),
                                Base64s.encode(Json.write(ask.signed(payment))),
                                payment)));
    }

    @POST
    @Path("/transfer")
    @Operation(
            summary = "Send tokens through the facilitator, with no gas, if the Gate allows it (agent key)",
            description = OUTCOMES)
    public Uni<Transfer> transfer(@Context RoutingContext http, TransferRequest request) {
        Caller caller = Caller.of(http).require(Role.AGENT);
        facilitator.require();
        Challenge challenge = challengeFor(request);
        String key = Params.idempotencyKey(http);
        return wallets.payer(caller)
                .map(payer -> new Ask(
                        payer, GateClient.credential(http), challenge, challenge.cheapest(coins.all), key, null))
                .chain(ask -> cashier.pay(ask).chain(payment -> send(ask, payment)));
    }

    private Uni<Offer> offerIn(Challenge challenge, Wallets.Payer payer) {
        try {
            return Uni.createFrom().item(challenge.cheapest(coins.all));
        } catch (InvalidInput unfit) {
            String why = String.valueOf(unfit.getMessage());
            return book.unpayable(payer.operator(), payer.agentId(), why).map(record -> {
                throw Code.DENIED.because(why).with("id", record);
            });
        }
    }

    private Challenge challengeFor(TransferRequest request) {
        Long named = request.to().chainId();
        Coin coin = coins.named(
                request.chain() == null && named != null ? named.toString() : request.chain(), request.token());
        if (!request.to().isOn(coin.chainId())) {
            throw new InvalidInput("it is on another chain than the one named").in("to");
        }
        BigInteger units = field(
                "amount",
                () -> coin.units(request.amount().strip(), !request.token().startsWith("0x")));
        return Challenge.toTransfer(coin, request.to().address(), units, TRANSFER_LIFE);
    }

    /** While the agent has not been told a hash, even a repeat with no idempotency key finds this payment. */
    private Uni<Transfer> send(Ask ask, Payment payment) {
        if (payment.state() == State.EXPIRED || payment.state() == State.CANCELLED) {
            throw Cashier.about(
                    payment,
                    Code.CONFLICT.because(
                            "this transfer was never made, and now cannot be; ask again under a new Idempotency-Key"));
        }
        Uni<Bytes32> sent = payment.txHash() != null
                ? Uni.createFrom().item(payment.txHash())
                : facilitator.settle(ask.signed(payment), ask.offer());
        return sent.onFailure(Problem.class)
                .call(unknown -> book.move(payment.id(), current -> current.told(null))
                        .invoke(untold -> Cashier.about(untold, unknown)))
                .chain(hash -> book.move(payment.id(), current -> current.told(hash))
                        .map(told -> new Transfer(told.id(), told.state(), hash, told)));
    }

    private static <T> T field(String name, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (InvalidInput invalid) {
            throw invalid.in(name);
        }
    }
}
