package dev.counterfoil.indexer.claims;

import static dev.counterfoil.indexer.claims.Inquiry.PRIORITY;
import static dev.counterfoil.indexer.claims.Inquiry.answer;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.Receipt;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.Transaction;
import dev.counterfoil.core.claims.Code;
import dev.counterfoil.core.claims.Execution;
import dev.counterfoil.core.claims.Execution.Ran;
import dev.counterfoil.core.claims.Movement;
import dev.counterfoil.core.claims.OpenClaim;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.value.Address;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The step from parsed to true: asks the named chain what the cited transaction did. */
@Singleton
class PaymentCheck {
    private final Absence absence;
    private final Grounding grounding;

    PaymentCheck(Absence absence, Grounding grounding) {
        this.absence = absence;
        this.grounding = grounding;
    }

    Result.Checked check(Inquiry inquiry) {
        try {
            Optional<Receipt> receipt =
                    answer(inquiry.paying().rpc().receipt(inquiry.open().cited().txHash(), PRIORITY));
            if (receipt.isPresent()) {
                Duration finalIn = finalIn(inquiry, receipt.get().block());
                return inquiry.ends(judge(inquiry, receipt.get()), finalIn);
            }
            // A payment that was sent just before the rating may still be on its way to this node.
            Claim claim = inquiry.claim();
            Verdict verdict = absence.judge(inquiry);
            Duration young = finalIn(inquiry.home().profile(), claim.origin().block(), claim.head());
            return inquiry.ends(verdict, verdict.isUnfinished() ? null : young);
        } catch (RpcFailure failure) {
            return inquiry.ends(failed(inquiry.open(), failure.getMessage()), null);
        }
    }

    private Verdict judge(Inquiry inquiry, Receipt receipt) {
        OpenClaim open = inquiry.open();
        Rpc rpc = inquiry.paying().rpc();
        ChainProfile profile = inquiry.paying().profile();
        List<Movement> movements = new ArrayList<>();
        receipt.logs().forEach(log -> transfer(profile, log).ifPresent(movements::add));
        var execution = new Execution(receipt.succeeded(), receipt.from(), Ran.NOTHING_HIDDEN, movements);
        Address called = receipt.to();
        if (receipt.succeeded() && open.transferIn(execution).isEmpty()) {
            Optional<Transaction> sent = answer(rpc.transaction(receipt.txHash(), PRIORITY));
            if (sent.isEmpty()) {
                return failed(open, "the node has the receipt and not the transaction");
            } else if (called != null && sent.get().wei().signum() > 0) {
                movements.add(
                        Movement.ofNative(receipt.from(), called, sent.get().wei()));
            }
            execution = new Execution(true, receipt.from(), ran(profile, receipt, sent.get()), movements);
        }
        Optional<Movement> transfer = open.transferIn(execution);
        if (transfer.isEmpty()) {
            return open.unpaid(execution);
        }
        BlockHeader block = answer(rpc.header(receipt.block(), PRIORITY));
        if (!block.hash().equals(receipt.blockHash())) {
            return failed(open, "the receipt is of a block that has been replaced");
        }
        return open.paid(grounding.weigh(inquiry, block, transfer.get(), open.raterPaid(execution, transfer.get())));
    }

    private static Ran ran(ChainProfile profile, Receipt receipt, Transaction sent) {
        Address called = receipt.to();
        if (!sent.hasInput() || (called != null && profile.token(called).isPresent())) {
            return Ran.NOTHING_HIDDEN;
        }
        return called == null || called.equals(receipt.from()) ? Ran.SENDERS_CODE : Ran.A_CONTRACT;
    }

    private static Optional<Movement> transfer(ChainProfile profile, Log log) {
        if (!(TokenEvent.of(log).orElse(null) instanceof TokenEvent.Transfer transfer)) {
            return Optional.empty();
        }
        Optional<Token> listed = profile.token(log.address());
        return Optional.of(new Movement(
                transfer.from(),
                transfer.to(),
                log.address(),
                listed.map(Token::symbol).orElse(null),
                listed.map(Token::decimals).orElse(null),
                transfer.units(),
                log.index()));
    }

    private static @Nullable Duration finalIn(Inquiry inquiry, long block) {
        ChainProfile profile = inquiry.paying().profile();
        if (!inquiry.crossesChains() && finalIn(profile, block, inquiry.claim().head()) == null) {
            return null;
        }
        return finalIn(profile, block, answer(inquiry.paying().rpc().blockNumber(PRIORITY)));
    }

    private static @Nullable Duration finalIn(ChainProfile profile, long block, long head) {
        long blocks = block + profile.finalityDepth() - head;
        return blocks > 0 ? profile.blockTime().multipliedBy(blocks) : null;
    }

    private static Verdict failed(OpenClaim open, @Nullable String why) {
        return open.ends(Code.NODE_FAILED, "The transaction could not be read: " + why + ".");
    }
}
