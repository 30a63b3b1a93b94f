package dev.counterfoil.chain.probe;

import static dev.counterfoil.chain.probe.Evm.number;
import static dev.counterfoil.chain.probe.Evm.op;
import static dev.counterfoil.chain.probe.Evm.steps;
import static dev.counterfoil.chain.probe.Evm.when;
import static dev.counterfoil.chain.probe.Evm.whilst;
import static dev.counterfoil.core.facts.Opcode.BALANCE;
import static dev.counterfoil.core.facts.Opcode.CODECOPY;
import static dev.counterfoil.core.facts.Opcode.CODESIZE;
import static dev.counterfoil.core.facts.Opcode.EXTCODECOPY;
import static dev.counterfoil.core.facts.Opcode.EXTCODEHASH;
import static dev.counterfoil.core.facts.Opcode.EXTCODESIZE;
import static dev.counterfoil.core.facts.Opcode.LT;
import static dev.counterfoil.core.facts.Opcode.MLOAD;
import static dev.counterfoil.core.facts.Opcode.MSTORE;
import static dev.counterfoil.core.facts.Opcode.RETURN;
import static dev.counterfoil.core.facts.Opcode.SHR;
import static dev.counterfoil.core.facts.Opcode.SUB;

import dev.counterfoil.chain.probe.Evm.Variable;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.canary.AccountState;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import io.smallrye.mutiny.Uni;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Many accounts' nonces, balances and code at one block. Like {@link Survey} it runs as creation code, followed by the
 * addresses. For each it returns the balance, the code's hash (zero if there is no code) and the code's first 23 bytes.
 */
public final class Accounts {
    private static final int DESIGNATOR_BYTES = 23;
    private static final byte[] DELEGATED = {(byte) 0xef, 1, 0};
    private static final int BYTES_EACH = 64 + DESIGNATOR_BYTES;
    private static final int IN_ONE_CALL = 250;

    private static final Variable CURSOR = new Variable(0);
    private static final Variable ACCOUNT = new Variable(1);
    private static final Variable OUT = new Variable(2);
    private static final Evm ZERO = number(0);

    private Accounts() {}

    public static Uni<Map<Address, AccountState>> at(
            Rpc rpc, BlockHeader block, List<Address> accounts, Priority priority) {
        return Groups.inTurn(
                accounts,
                IN_ONE_CALL,
                group -> Groups.halving(group, some -> rpc.run(program(some), block.hash(), priority)
                        .chain(result -> rpc.nonces(some, block.number(), priority)
                                .map(nonces -> decode(some, nonces, result)))));
    }

    private static byte[] program(List<Address> accounts) {
        Evm start = number(OUT.end());
        byte[] code = steps(
                        CURSOR.set(op(SUB, op(CODESIZE), number(20L * accounts.size()))),
                        OUT.set(start),
                        whilst(
                                op(LT, CURSOR.get(), op(CODESIZE)),
                                op(CODECOPY, ZERO, CURSOR.get(), number(20)),
                                ACCOUNT.set(op(SHR, number(96), op(MLOAD, ZERO))),
                                CURSOR.set(CURSOR.plus(20)),
                                op(MSTORE, OUT.get(), op(BALANCE, ACCOUNT.get())),
                                when(
                                        op(EXTCODESIZE, ACCOUNT.get()),
                                        op(MSTORE, OUT.plus(32), op(EXTCODEHASH, ACCOUNT.get()))),
                                op(EXTCODECOPY, ACCOUNT.get(), OUT.plus(64), ZERO, number(DESIGNATOR_BYTES)),
                                OUT.set(OUT.plus(BYTES_EACH))),
                        op(RETURN, start, op(SUB, OUT.get(), start)))
                .assemble();
        var program = ByteBuffer.allocate(code.length + 20 * accounts.size()).put(code);
        accounts.forEach(account -> program.put(account.bytes()));
        return program.array();
    }

    private static Map<Address, AccountState> decode(List<Address> accounts, List<Long> nonces, byte[] result) {
        if (result.length != accounts.size() * BYTES_EACH) {
            throw new Unreadable("the node did not run the probe");
        }
        var data = ByteBuffer.wrap(result);
        var states = new HashMap<Address, AccountState>();
        for (int i = 0; i < accounts.size(); i++) {
            var wei = new BigInteger(1, Survey.take(data, 32));
            byte[] hash = Survey.take(data, 32);
            boolean delegated = Arrays.equals(Survey.take(data, DELEGATED.length), DELEGATED);
            Address delegate = Address.of(Survey.take(data, 20));
            Bytes32 codeHash = Arrays.equals(hash, new byte[32]) ? null : Bytes32.of(hash);
            states.put(accounts.get(i), new AccountState(nonces.get(i), wei, codeHash, delegated ? delegate : null));
        }
        return states;
    }
}
