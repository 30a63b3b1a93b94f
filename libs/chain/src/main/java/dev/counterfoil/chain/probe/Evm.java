package dev.counterfoil.chain.probe;

import dev.counterfoil.core.facts.Opcode;
import java.math.BigInteger;
import java.util.HexFormat;

/**
 * A piece of EVM code, built from expressions so that a probe reads as what it does. Jumps are relative, so pieces
 * join freely. Nothing newer than Istanbul is used.
 *
 * @param hex without {@code 0x}
 */
record Evm(String hex) {
    /** {@code PC PUSH2 n ADD JUMPI}. */
    private static final int JUMP_BYTES = 6;

    /** A variable: one word of memory. The first two words are scratch space. */
    record Variable(int index) {
        Evm get() {
            return op(Opcode.MLOAD, number(32L * (2 + index)));
        }

        Evm set(Evm value) {
            return op(Opcode.MSTORE, number(32L * (2 + index)), value);
        }

        Evm plus(long amount) {
            return op(Opcode.ADD, get(), number(amount));
        }

        /** The first byte of memory beyond it. */
        int end() {
            return 32 * (3 + index);
        }
    }

    static Evm number(long value) {
        return number(BigInteger.valueOf(value));
    }

    static Evm number(BigInteger value) {
        int width = Math.max(1, (value.bitLength() + 7) / 8);
        return push(width, value);
    }

    static Evm bytes(byte[] value) {
        return number(new BigInteger(1, value));
    }

    /** An instruction with its arguments in the specification's order. They are evaluated last to first. */
    static Evm op(int opcode, Evm... arguments) {
        var code = new StringBuilder();
        for (int i = arguments.length - 1; i >= 0; i--) {
            code.append(arguments[i].hex);
        }
        return new Evm(code + HexFormat.of().toHexDigits((byte) opcode));
    }

    static Evm steps(Evm... steps) {
        var code = new StringBuilder();
        for (Evm step : steps) {
            code.append(step.hex);
        }
        return new Evm(code.toString());
    }

    static Evm when(Evm condition, Evm... steps) {
        Evm body = steps(steps);
        Evm end = op(Opcode.ADD, offset(JUMP_BYTES + body.size()), op(Opcode.PC));
        return steps(op(Opcode.JUMPI, end, op(Opcode.ISZERO, condition)), body, op(Opcode.JUMPDEST));
    }

    static Evm whilst(Evm condition, Evm... steps) {
        Evm body = steps(steps);
        // From the JUMPDEST, over the condition, its ISZERO and jump, the body and a PUSH2, to the PC.
        int distance = 1 + condition.size() + 1 + JUMP_BYTES + body.size() + 3;
        Evm back = op(Opcode.JUMP, op(Opcode.SUB, op(Opcode.PC), offset(distance)));
        return steps(op(Opcode.JUMPDEST), when(condition, body, back));
    }

    byte[] assemble() {
        return HexFormat.of().parseHex(hex);
    }

    private int size() {
        return hex.length() / 2;
    }

    private static Evm offset(int bytes) {
        return push(2, BigInteger.valueOf(bytes));
    }

    private static Evm push(int width, BigInteger value) {
        String digits = value.toString(16);
        return new Evm(op(Opcode.PUSH0 + width).hex + "0".repeat(2 * width - digits.length()) + digits);
    }
}
