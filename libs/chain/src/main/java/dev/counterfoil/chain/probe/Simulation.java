package dev.counterfoil.chain.probe;

import static dev.counterfoil.chain.probe.Evm.number;
import static dev.counterfoil.chain.probe.Evm.op;
import static dev.counterfoil.chain.probe.Evm.steps;
import static dev.counterfoil.chain.probe.Evm.when;
import static dev.counterfoil.chain.probe.Evm.whilst;
import static dev.counterfoil.core.facts.Opcode.ADD;
import static dev.counterfoil.core.facts.Opcode.ADDRESS;
import static dev.counterfoil.core.facts.Opcode.BALANCE;
import static dev.counterfoil.core.facts.Opcode.CALL;
import static dev.counterfoil.core.facts.Opcode.CALLDATALOAD;
import static dev.counterfoil.core.facts.Opcode.CALLDATASIZE;
import static dev.counterfoil.core.facts.Opcode.CALLER;
import static dev.counterfoil.core.facts.Opcode.EQ;
import static dev.counterfoil.core.facts.Opcode.EXTCODECOPY;
import static dev.counterfoil.core.facts.Opcode.EXTCODESIZE;
import static dev.counterfoil.core.facts.Opcode.GAS;
import static dev.counterfoil.core.facts.Opcode.ISZERO;
import static dev.counterfoil.core.facts.Opcode.LT;
import static dev.counterfoil.core.facts.Opcode.MLOAD;
import static dev.counterfoil.core.facts.Opcode.MSTORE;
import static dev.counterfoil.core.facts.Opcode.POP;
import static dev.counterfoil.core.facts.Opcode.RETURN;
import static dev.counterfoil.core.facts.Opcode.RETURNDATASIZE;
import static dev.counterfoil.core.facts.Opcode.REVERT;
import static dev.counterfoil.core.facts.Opcode.SELFBALANCE;
import static dev.counterfoil.core.facts.Opcode.SUB;
import static dev.counterfoil.core.facts.PayeeDefinition.SIMULATED_PAYMENT_GAS;
import static dev.counterfoil.core.facts.PayeeDefinition.SIMULATED_PAYMENT_WEI;
import static dev.counterfoil.core.facts.PayeeDefinition.SWEPT_SHARE;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.probe.Evm.Variable;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import io.smallrye.mutiny.Uni;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Pays many payees in one simulated call, and brings back code on the way. It needs state overrides.
 *
 * <p>No payee can touch another's result: each is paid with bounded gas in a frame that is then reverted, and what it
 * returns is never copied. The input is two words for each payee: its address, and an address whose code is wanted or
 * zero. The result for each is a word for whether the payment left, a word for the code's length, and the code.
 */
final class Simulation {
    /** From a hash, so that nobody has its key or code there. */
    private static final Address PAYER = Abi.hash("counterfoil payer").address();

    /** A frame needs this much to be sure of passing the payee its full share (EIP-150). */
    private static final int FRAME_GAS = SIMULATED_PAYMENT_GAS + 100_000;

    private static final Variable CURSOR = new Variable(0);
    private static final Variable BEFORE = new Variable(1);
    private static final Variable SOURCE = new Variable(2);
    private static final Variable SIZE = new Variable(3);
    private static final Variable OUT = new Variable(4);
    private static final Evm ZERO = number(0);
    private static final Evm WORD = number(32);
    private static final Evm PROGRAM = steps(when(op(EQ, op(CALLER), op(ADDRESS)), payOne()), payEach());

    /**
     * One payee to pay.
     *
     * @param wanted an address whose code to bring back, or null
     */
    record Target(Address payee, @Nullable Address wanted) {}

    private Simulation() {}

    /**
     * Whether the payment left, for each target; empty if the node ignored the overrides.
     *
     * @param code is given each piece of code that was wanted
     */
    static Uni<Optional<Map<Address, Boolean>>> run(
            Rpc rpc, List<Target> targets, Consumer<byte[]> code, @Nullable Bytes32 block, Priority priority) {
        var input = ByteBuffer.allocate(64 * targets.size());
        for (Target target : targets) {
            input.put(Bytes32.of(target.payee()).bytes());
            input.put(Bytes32.of(target.wanted() == null ? Address.ZERO : target.wanted())
                    .bytes());
        }
        return rpc.runPlanted(PAYER, PROGRAM.assemble(), SIMULATED_PAYMENT_WEI, input.array(), block, priority)
                .map(result -> result.length == 0 ? Optional.empty() : Optional.of(decode(targets, result, code)));
    }

    /** Payer and payee are summed, so a refund is no loss. The answer goes out as revert data, undoing the payment. */
    private static Evm payOne() {
        Evm payee = op(CALLDATALOAD, ZERO);
        Evm held = op(ADD, op(BALANCE, payee), op(SELFBALANCE));
        Evm tolerated = number(
                SWEPT_SHARE.multiply(new BigDecimal(SIMULATED_PAYMENT_WEI)).toBigIntegerExact());
        Evm pay = op(CALL, number(SIMULATED_PAYMENT_GAS), payee, number(SIMULATED_PAYMENT_WEI), ZERO, ZERO, ZERO, ZERO);
        return steps(
                BEFORE.set(held),
                op(POP, pay),
                op(MSTORE, ZERO, op(LT, op(ADD, held, tolerated), BEFORE.get())),
                op(REVERT, ZERO, WORD));
    }

    /** Short of gas it fails as a whole, since a payee that ran out would pass for one that rejects the payment. */
    private static Evm payEach() {
        Evm start = number(OUT.end());
        Evm fail = op(REVERT, ZERO, ZERO);
        return steps(
                OUT.set(start),
                whilst(
                        op(LT, CURSOR.get(), op(CALLDATASIZE)),
                        op(MSTORE, ZERO, op(CALLDATALOAD, CURSOR.get())),
                        when(op(LT, op(GAS), number(FRAME_GAS + 50_000L)), fail),
                        op(POP, op(CALL, number(FRAME_GAS), op(ADDRESS), ZERO, ZERO, WORD, ZERO, WORD)),
                        when(op(ISZERO, op(RETURNDATASIZE)), fail),
                        SOURCE.set(op(CALLDATALOAD, CURSOR.plus(32))),
                        SIZE.set(ZERO),
                        when(SOURCE.get(), SIZE.set(op(EXTCODESIZE, SOURCE.get()))),
                        op(MSTORE, OUT.get(), op(MLOAD, ZERO)),
                        op(MSTORE, OUT.plus(32), SIZE.get()),
                        op(EXTCODECOPY, SOURCE.get(), OUT.plus(64), ZERO, SIZE.get()),
                        OUT.set(op(ADD, OUT.plus(64), SIZE.get())),
                        CURSOR.set(CURSOR.plus(64))),
                op(RETURN, start, op(SUB, OUT.get(), start)));
    }

    private static Map<Address, Boolean> decode(List<Target> targets, byte[] result, Consumer<byte[]> code) {
        var data = ByteBuffer.wrap(result);
        var left = new HashMap<Address, Boolean>();
        for (Target target : targets) {
            left.put(target.payee(), word(data) != 0);
            int length = word(data);
            require(length >= 0 && length <= data.remaining());
            if (length > 0) {
                code.accept(Survey.take(data, length));
            }
        }
        return left;
    }

    private static int word(ByteBuffer data) {
        require(data.remaining() >= 32);
        return data.position(data.position() + 28).getInt();
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new Unreadable("the node's answer to the simulation is malformed");
        }
    }
}
