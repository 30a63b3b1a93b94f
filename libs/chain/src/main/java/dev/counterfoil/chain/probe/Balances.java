package dev.counterfoil.chain.probe;

import static dev.counterfoil.chain.probe.Evm.bytes;
import static dev.counterfoil.chain.probe.Evm.number;
import static dev.counterfoil.chain.probe.Evm.op;
import static dev.counterfoil.chain.probe.Evm.steps;
import static dev.counterfoil.chain.probe.Evm.when;
import static dev.counterfoil.chain.probe.Evm.whilst;
import static dev.counterfoil.core.facts.Opcode.AND;
import static dev.counterfoil.core.facts.Opcode.CODECOPY;
import static dev.counterfoil.core.facts.Opcode.CODESIZE;
import static dev.counterfoil.core.facts.Opcode.GT;
import static dev.counterfoil.core.facts.Opcode.LT;
import static dev.counterfoil.core.facts.Opcode.MSTORE;
import static dev.counterfoil.core.facts.Opcode.MSTORE8;
import static dev.counterfoil.core.facts.Opcode.NUMBER;
import static dev.counterfoil.core.facts.Opcode.RETURN;
import static dev.counterfoil.core.facts.Opcode.RETURNDATASIZE;
import static dev.counterfoil.core.facts.Opcode.SHL;
import static dev.counterfoil.core.facts.Opcode.STATICCALL;
import static dev.counterfoil.core.facts.Opcode.SUB;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.probe.Evm.Variable;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Measurement.Measured;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import dev.counterfoil.core.value.Usd;
import io.smallrye.mutiny.Uni;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What wallets hold in the chain's dollar tokens, hundreds to a call. Like {@link Survey} it runs as creation code,
 * followed by the addresses. It returns the block number as a word and then, for each wallet and token, a byte that is
 * one if the token answered and the balance as a word.
 */
public final class Balances {
    /** Well inside both the 24,576 bytes that creation code may return and the gas that nodes allow a call. */
    private static final int MOST_VIEWS = 600;

    private static final int VIEW_GAS = 100_000;
    private static final int BYTES_PER_VIEW = 33;
    private static final int MICRO = 6;

    private static final Variable CURSOR = new Variable(0);
    private static final Variable ANSWERED = new Variable(1);
    private static final Variable OUT = new Variable(2);
    private static final Evm ZERO = number(0);

    private final Rpc rpc;
    private final List<Token> tokens;

    public Balances(ChainProfile profile, Rpc rpc) {
        this.rpc = rpc;
        this.tokens = profile.tokens().stream().filter(Token::dollar).toList();
    }

    /** At the node's newest block. It never fails: a call that does, or that outlasts the patience, is not measured. */
    public Uni<Map<Address, Measurement<Usd>>> of(List<Address> wallets, Duration patience) {
        return at(null, wallets, patience);
    }

    /** The same at the block of this hash, which a node that keeps no archive serves only while it is recent. */
    public Uni<Map<Address, Measurement<Usd>>> at(@Nullable Bytes32 block, List<Address> wallets, Duration patience) {
        return Groups.inTurn(wallets, MOST_VIEWS / Math.max(1, tokens.size()), group -> Groups.halving(
                        group, some -> read(block, some))
                .ifNoItem()
                .after(patience)
                .failWith(() -> new Unreadable("the node did not answer in time"))
                .onFailure()
                .recoverWithItem(failure -> Groups.same(group, new NotMeasured<>(Unreadable.why(failure)))));
    }

    private Uni<Map<Address, Measurement<Usd>>> read(@Nullable Bytes32 block, List<Address> wallets) {
        Instant at = Instant.now();
        return rpc.run(program(wallets), block, Priority.BACKGROUND).map(result -> decode(wallets, result, at));
    }

    /** The scratch space holds the input of {@code balanceOf}, of which only the address changes. */
    private byte[] program(List<Address> wallets) {
        Evm start = number(OUT.end());
        byte[] code = steps(
                        op(MSTORE, ZERO, op(SHL, number(224), bytes(Abi.selector("balanceOf(address)")))),
                        CURSOR.set(op(SUB, op(CODESIZE), number(20L * wallets.size()))),
                        op(MSTORE, start, op(NUMBER)),
                        OUT.set(number(OUT.end() + 32L)),
                        whilst(
                                op(LT, CURSOR.get(), op(CODESIZE)),
                                op(CODECOPY, number(4 + 12), CURSOR.get(), number(20)),
                                CURSOR.set(CURSOR.plus(20)),
                                steps(tokens.stream()
                                        .map(Balances::writeBalance)
                                        .toArray(Evm[]::new))),
                        op(RETURN, start, op(SUB, OUT.get(), start)))
                .assemble();
        var program = ByteBuffer.allocate(code.length + 20 * wallets.size()).put(code);
        wallets.forEach(wallet -> program.put(wallet.bytes()));
        return program.array();
    }

    private static Evm writeBalance(Token token) {
        Evm address = bytes(token.address().bytes());
        return steps(
                ANSWERED.set(op(STATICCALL, number(VIEW_GAS), address, ZERO, number(36), OUT.plus(1), number(32))),
                when(
                        op(AND, ANSWERED.get(), op(GT, op(RETURNDATASIZE), number(31))),
                        op(MSTORE8, OUT.get(), number(1))),
                OUT.set(OUT.plus(BYTES_PER_VIEW)));
    }

    private Map<Address, Measurement<Usd>> decode(List<Address> wallets, byte[] result, Instant at) {
        if (result.length != 32 + wallets.size() * tokens.size() * BYTES_PER_VIEW) {
            throw new Unreadable("the node did not run the probe");
        }
        var data = ByteBuffer.wrap(result);
        long block = data.position(24).getLong();
        var balances = new HashMap<Address, Measurement<Usd>>();
        wallets.forEach(wallet -> balances.put(wallet, next(data, at, block)));
        return balances;
    }

    private Measurement<Usd> next(ByteBuffer data, Instant at, long block) {
        Usd total = Usd.ZERO;
        String unread = null;
        for (Token token : tokens) {
            if (data.get() == 0) {
                unread = token.symbol();
            }
            // Rounded down, so that a balance is never overstated.
            BigInteger micros = new BigInteger(1, Survey.take(data, 32))
                    .multiply(BigInteger.TEN.pow(MICRO))
                    .divide(BigInteger.TEN.pow(token.decimals()));
            total = total.plus(Usd.ofUnits(micros, MICRO));
        }
        return unread == null
                ? new Measured<>(total, "balanceOf", at, block, Ladder.DEFINITION)
                : new NotMeasured<>("no answer from the balance view of " + unread);
    }
}
