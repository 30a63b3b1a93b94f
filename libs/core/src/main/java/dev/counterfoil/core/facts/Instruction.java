package dev.counterfoil.core.facts;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One step of EVM code.
 *
 * @param operand what it pushes; zero if it is no push
 */
record Instruction(int offset, int opcode, BigInteger operand) {
    /** Walks the code as the EVM does, so that the data of a push is never taken for instructions. */
    static List<Instruction> walk(byte[] code) {
        var instructions = new ArrayList<Instruction>();
        for (int at = 0; at < code.length; ) {
            int opcode = code[at] & 0xff;
            int next = at + 1 + width(opcode);
            instructions.add(new Instruction(at, opcode, new BigInteger(1, Arrays.copyOfRange(code, at + 1, next))));
            at = next;
        }
        return instructions;
    }

    boolean pushes() {
        return opcode >= Opcode.PUSH0 && opcode <= Opcode.PUSH32;
    }

    /** The bytes of its operand. */
    int width() {
        return width(opcode);
    }

    private static int width(int opcode) {
        return opcode > Opcode.PUSH0 && opcode <= Opcode.PUSH32 ? opcode - Opcode.PUSH0 : 0;
    }
}
