package dev.counterfoil.signer.paying;

import dev.counterfoil.core.pay.Approval;
import dev.counterfoil.core.pay.Judgement;
import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.pay.State;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.signer.SignerConfig;
import dev.counterfoil.signer.book.Book;
import dev.counterfoil.signer.book.Kept;
import dev.counterfoil.signer.gate.GateClient;
import dev.counterfoil.signer.keys.Wallets;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Takes a request as far as it can go: store its nonce, have the Gate hold its amount, record it as signed. Each is
 * committed before the next, and the signature is made last, so a crash can leave a hold without a signature but never
 * the reverse.
 */
@Singleton
class Cashier {
    private static final int MOST_PENDING = 100;
    private static final int RETRY_SECONDS = 10;
    private static final Duration LONGEST_ALLOWED = Duration.ofDays(1);

    private final Book book;
    private final GateClient gate;
    private final Wallets wallets;
    private final Duration longestLife;
    private final Duration approvalTime;
    private final SecureRandom random = new SecureRandom();

    Cashier(Book book, GateClient gate, Wallets wallets, SignerConfig config) {
        this.book = book;
        this.gate = gate;
        this.wallets = wallets;
        this.longestLife = config.longestLife();
        this.approvalTime = config.approvalTime();
        if (longestLife.toSeconds() < 2 || longestLife.compareTo(LONGEST_ALLOWED) > 0) {
            throw new InvalidInput("expected from 2s to 24h").in("COUNTERFOIL_SIGNER_LONGEST_LIFE");
        }
    }

    /** Gives a payment that was signed, now or before. Otherwise it fails with what the agent is told. */
    Uni<Payment> pay(Ask ask) {
        byte[] nonce = new byte[32];
        random.nextBytes(nonce);
        Wallets.Payer payer = ask.payer();
        var asked = Payment.asked(book.newId(), ask.order(Bytes32.of(nonce)));
        return book.open(new Kept(payer.operator(), payer.agentId(), ask.digest(), ask.idempotencyKey() != null, asked))
                .invoke(payment -> requireSameOffer(ask, payment))
                .chain(payment -> payment.awaitsGate(Instant.now())
                        ? judge(ask, payment)
                        : Uni.createFrom().item(payment))
                .invoke(payment -> {
                    if (payment.validBefore() == null) {
                        throw about(payment, whyUnsigned(payment));
                    }
                });
    }

    static Problem about(Payment payment, Problem problem) {
        return problem.with("id", payment.id()).with("state", payment.state()).with("payment", payment);
    }

    private Uni<Payment> judge(Ask ask, Payment payment) {
        return gate.check(ask.credential(), payment, ask.offer().validBefore(Instant.now(), longestLife))
                .chain(said -> approvalsNeeded(ask, payment, said)
                        .chain(needed -> book.move(payment.id(), current -> {
                            Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
                            return current.judged(said, Approval.asked(needed, now.plus(approvalTime)), now);
                        })));
    }

    /** Read only for a warning, when it is also time to stop an agent that floods its operator. */
    private Uni<Integer> approvalsNeeded(Ask ask, Payment payment, Judgement said) {
        long agent = ask.payer().agentId();
        return said.decision() != Level.WARN
                ? Uni.createFrom().item(1)
                : book.awaitingApproval(agent)
                        .invoke(pending -> {
                            if (pending >= MOST_PENDING && payment.state() == State.ASKED) {
                                throw Code.RATE_LIMITED
                                        .because(MOST_PENDING + " of this agent's payments already await approval")
                                        .retryAfter(RETRY_SECONDS);
                            }
                        })
                        .chain(() -> wallets.of(agent))
                        .map(wallet -> wallet.orElseThrow().approvals());
    }

    private static void requireSameOffer(Ask ask, Payment payment) {
        if (!payment.order().pays(ask.offer())) {
            throw about(
                    payment,
                    Code.CONFLICT.because(
                            "this request, or its Idempotency-Key, already stands for another payment, which is "
                                    + payment.state().word()));
        }
    }

    private static Problem whyUnsigned(Payment payment) {
        Judgement said = payment.gate();
        Approval approval = payment.approval();
        if (payment.awaitsOperator(Instant.now()) && said != null && approval != null) {
            return Code.AWAITING_APPROVAL
                    .because("the Gate warns: %s. It needs %d more approval(s) by %s; repeat this request to collect it"
                            .formatted(said.explanation(), approval.missing(), approval.until()))
                    .retryAfter(RETRY_SECONDS);
        } else if (payment.state() == State.REFUSED && said != null) {
            return Code.DENIED.because("the Gate refuses: " + said.explanation());
        }
        return Code.DENIED.because(
                payment.state() == State.DECLINED
                        ? "an operator refused this payment"
                        : "this payment ran out of time before it was signed; ask again");
    }
}
