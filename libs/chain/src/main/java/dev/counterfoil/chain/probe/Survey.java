package dev.counterfoil.chain.probe;

import static dev.counterfoil.chain.probe.Evm.bytes;
import static dev.counterfoil.chain.probe.Evm.number;
import static dev.counterfoil.chain.probe.Evm.op;
import static dev.counterfoil.chain.probe.Evm.steps;
import static dev.counterfoil.chain.probe.Evm.when;
import static dev.counterfoil.chain.probe.Evm.whilst;
import static dev.counterfoil.core.facts.Opcode.ADD;
import static dev.counterfoil.core.facts.Opcode.AND;
import static dev.counterfoil.core.facts.Opcode.CODECOPY;
import static dev.counterfoil.core.facts.Opcode.CODESIZE;
import static dev.counterfoil.core.facts.Opcode.EQ;
import static dev.counterfoil.core.facts.Opcode.EXTCODECOPY;
import static dev.counterfoil.core.facts.Opcode.EXTCODEHASH;
import static dev.counterfoil.core.facts.Opcode.EXTCODESIZE;
import static dev.counterfoil.core.facts.Opcode.GT;
import static dev.counterfoil.core.facts.Opcode.LT;
import static dev.counterfoil.core.facts.Opcode.MLOAD;
import static dev.counterfoil.core.facts.Opcode.MSTORE;
import static dev.counterfoil.core.facts.Opcode.MSTORE8;
import static dev.counterfoil.core.facts.Opcode.NUMBER;
import static dev.counterfoil.core.facts.Opcode.RETURN;
import static dev.counterfoil.core.facts.Opcode.RETURNDATASIZE;
import static dev.counterfoil.core.facts.Opcode.SHL;
import static dev.counterfoil.core.facts.Opcode.SHR;
import static dev.counterfoil.core.facts.Opcode.STATICCALL;
import static dev.counterfoil.core.facts.Opcode.SUB;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.probe.Evm.Variable;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.facts.PayeeDefinition;
import dev.counterfoil.core.facts.PayeeState.Freeze;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Measurement;
import io.smallrye.mutiny.Uni;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the delegate, code hash and freezes of many payees in one call, at one block. The program runs as creation
 * code, so it needs neither a deployed contract nor state overrides. It runs none of a payee's code.
 *
 * <p>The payees' addresses follow the program. It returns the block number as a word and then, for each payee, the hash
 * of the code that runs (zero if none), the delegate (zero if none) and one byte for each token that can freeze.
 */
final class Survey {
    /** EIP-170, which creation code's result must keep to. */
    private static final int LARGEST_RESULT = 24_576;

    private static final int VIEW_GAS = 100_000;
    private static final int NOT_FROZEN = 1;
    private static final int FROZEN = 2;
    private static final byte[] NO_HASH = new byte[32];
    private static final byte[] NO_ADDRESS = new byte[20];

    private static final Variable CURSOR = new Variable(0);
    private static final Variable PAYEE = new Variable(1);
    private static final Variable RUNS = new Variable(2);
    private static final Variable DELEGATE = new Variable(3);
    private static final Variable ANSWERED = new Variable(4);
    private static final Variable OUT = new Variable(5);
    private static final Evm ZERO = number(0);
    private static final Evm SCRATCH = op(MLOAD, ZERO);

    /**
     * What one payee looked like.
     *
     * @param codeHash of its own code or its delegate's; null if that is empty
     */
    record Sighting(
            Address payee,
            @Nullable Address delegate,
            @Nullable Bytes32 codeHash,
            Measurement<Freeze> freeze,
            Instant at,
            long block) {
        boolean plainKey() {
            return delegate == null && codeHash == null;
        }

        /** Where the code that runs is kept. */
        Address source() {
            return delegate == null ? payee : delegate;
        }

        <T> Measurement<T> measured(T value, String method) {
            return PayeeDefinition.measured(value, method, at, block);
        }
    }

    private final Rpc rpc;
    private final List<Token> tokens;
    private final String freezeMethod;
    private final Evm eachPayee;

    Survey(ChainProfile profile, Rpc rpc) {
        this.rpc = rpc;
        this.tokens = profile.tokens().stream().filter(Token::freezable).toList();
        this.freezeMethod = tokens.isEmpty()
                ? "no listed token can freeze"
                : "views of "
                        + String.join(", ", tokens.stream().map(Token::symbol).toList());
        this.eachPayee = whilst(
                op(LT, CURSOR.get(), op(CODESIZE)),
                op(CODECOPY, ZERO, CURSOR.get(), number(20)),
                PAYEE.set(op(SHR, number(96), SCRATCH)),
                CURSOR.set(CURSOR.plus(20)),
                writeCode(),
                steps(tokens.stream().map(Survey::writeFreeze).toArray(Evm[]::new)));
    }

    /** How many payees fit in one call. */
    int capacity() {
        return (LARGEST_RESULT - 32) / bytesPerPayee();
    }

    Uni<Map<Address, Sighting>> read(List<Address> payees, Priority priority) {
        return Groups.halving(payees, group -> {
            // Taken before the call, so that a fact never seems fresher than it is.
            Instant at = Instant.now();
            return rpc.run(program(group), priority).map(result -> decode(group, result, at));
        });
    }

    private int bytesPerPayee() {
        return 32 + 20 + tokens.size();
    }

    private byte[] program(List<Address> payees) {
        Evm start = number(OUT.end());
        byte[] code = steps(
                        CURSOR.set(op(SUB, op(CODESIZE), number(20L * payees.size()))),
                        op(MSTORE, start, op(NUMBER)),
                        OUT.set(number(OUT.end() + 32L)),
                        eachPayee,
                        op(RETURN, start, op(SUB, OUT.get(), start)))
                .assemble();
        var program = ByteBuffer.allocate(code.length + 20 * payees.size()).put(code);
        payees.forEach(payee -> program.put(payee.bytes()));
        return program.array();
    }

    private static Evm writeCode() {
        Evm designator = op(
                AND,
                op(EQ, op(EXTCODESIZE, PAYEE.get()), number(23)),
                op(EQ, op(SHR, number(232), SCRATCH), number(0xef0100)));
        return steps(
                RUNS.set(PAYEE.get()),
                DELEGATE.set(ZERO),
                op(EXTCODECOPY, PAYEE.get(), ZERO, ZERO, number(23)),
                when(designator, DELEGATE.set(op(SHR, number(96), op(MLOAD, number(3)))), RUNS.set(DELEGATE.get())),
                when(op(EXTCODESIZE, RUNS.get()), op(MSTORE, OUT.get(), op(EXTCODEHASH, RUNS.get()))),
                op(MSTORE, OUT.plus(32), op(SHL, number(96), DELEGATE.get())),
                OUT.set(OUT.plus(52)));
    }

    /** The byte stays zero unless the view returns a boolean. A call to no code succeeds and returns nothing. */
    private static Evm writeFreeze(Token token) {
        Evm view = op(STATICCALL, number(VIEW_GAS), bytes(token.address().bytes()), ZERO, number(36), ZERO, number(32));
        Evm isBoolean = op(AND, op(GT, op(RETURNDATASIZE), number(31)), op(LT, SCRATCH, number(2)));
        return steps(
                op(MSTORE, ZERO, op(SHL, number(224), bytes(token.freeze().selector()))),
                op(MSTORE, number(4), PAYEE.get()),
                ANSWERED.set(view),
                when(op(AND, ANSWERED.get(), isBoolean), op(MSTORE8, OUT.get(), op(ADD, SCRATCH, number(NOT_FROZEN)))),
                OUT.set(OUT.plus(1)));
    }

    private Map<Address, Sighting> decode(List<Address> payees, byte[] result, Instant at) {
        if (result.length != 32 + payees.size() * bytesPerPayee()) {
            throw new Unreadable("the node did not run the probe");
        }
        var data = ByteBuffer.wrap(result);
        long block = data.position(24).getLong();
        var freezes = new HashMap<ByteBuffer, Measurement<Freeze>>();
        var sightings = new HashMap<Address, Sighting>();
        for (Address payee : payees) {
            byte[] hash = take(data, 32);
            byte[] delegate = take(data, 20);
            Measurement<Freeze> freeze = freezes.computeIfAbsent(
                    ByteBuffer.wrap(take(data, tokens.size())), views -> freeze(views, at, block));
            sightings.put(
                    payee,
                    new Sighting(
                            payee,
                            Arrays.equals(delegate, NO_ADDRESS) ? null : Address.of(delegate),
                            Arrays.equals(hash, NO_HASH) ? null : Bytes32.of(hash),
                            freeze,
                            at,
                            block));
        }
        return sightings;
    }

    /** One token's yes stands whatever the others say. A no needs every token's. */
    private Measurement<Freeze> freeze(ByteBuffer views, Instant at, long block) {
        var frozen = new ArrayList<String>();
        var unread = new ArrayList<String>();
        for (int i = 0; i < tokens.size(); i++) {
            if (views.get(i) != NOT_FROZEN) {
                (views.get(i) == FROZEN ? frozen : unread).add(tokens.get(i).symbol());
            }
        }
        if (frozen.isEmpty() && !unread.isEmpty()) {
            return new Measurement.NotMeasured<>("no answer from the freeze view of " + String.join(", ", unread));
        }
        String method = unread.isEmpty() ? freezeMethod : freezeMethod + "; unread: " + String.join(", ", unread);
        return PayeeDefinition.measured(new Freeze(!frozen.isEmpty(), List.copyOf(frozen)), method, at, block);
    }

    static byte[] take(ByteBuffer data, int length) {
        byte[] part = new byte[length];
        data.get(part);
        return part;
    }
}
