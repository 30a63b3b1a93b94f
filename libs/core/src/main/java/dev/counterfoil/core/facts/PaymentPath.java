package dev.counterfoil.core.facts;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows the paths that a payment without input can take through code, for nodes that cannot simulate one. Storage and
 * memory are unknown, so a branch on them is followed both ways. Size alone would accuse every small till.
 */
final class PaymentPath {
    private static final int MOST_STEPS = 10_000;
    private static final int DEEPEST_STACK = 64;
    private static final BigInteger WORD = ONE.shiftLeft(256);

    /** For the opcodes up to 0x5e, a row to each first digit: words taken, then words left. Dashes end a path. */
    private static final List<String> EFFECTS = List.of(("-- 21 21 21 21 21 21 21 31 31 21 21 -- -- -- -- "
                    + "21 21 21 21 21 11 21 21 21 11 21 21 21 21 11 -- "
                    + "21 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- "
                    + "01 11 01 01 01 11 01 30 01 30 01 11 40 01 30 11 "
                    + "11 01 01 01 01 01 01 01 01 11 01 -- -- -- -- -- "
                    + "10 11 20 20 11 20 10 20 01 01 01 00 11 20 30")
            .split(" "));

    /**
     * A word on the stack.
     *
     * @param number null if it is not known
     * @param money whether it derives from the payment or from a balance
     */
    private record Word(@Nullable BigInteger number, boolean money) {}

    private record Branch(int index, List<Word> stack) {}

    private final List<Instruction> code;
    private final Map<BigInteger, Integer> destinations = new HashMap<>();
    private final Deque<Branch> open = new ArrayDeque<>();
    private final Set<Branch> seen = new HashSet<>();
    private int steps;

    private PaymentPath(List<Instruction> code) {
        this.code = code;
        for (int i = 0; i < code.size(); i++) {
            if (code.get(i).opcode() == Opcode.JUMPDEST) {
                destinations.put(BigInteger.valueOf(code.get(i).offset()), i);
            }
        }
    }

    /** Whether some path reaches a self-destruct, or a call whose value derives from the payment or a balance. */
    static boolean sendsValueOn(List<Instruction> code) {
        var paths = new PaymentPath(code);
        paths.open.add(new Branch(0, List.of()));
        while (!paths.open.isEmpty()) {
            if (paths.follow(paths.open.removeFirst())) {
                return true;
            }
        }
        return false;
    }

    /** The stack's top is its first element. */
    private boolean follow(Branch branch) {
        var stack = new ArrayList<>(branch.stack());
        for (int i = branch.index(); i < code.size() && stack.size() <= DEEPEST_STACK && steps++ < MOST_STEPS; i++) {
            Instruction step = code.get(i);
            int op = step.opcode();
            if (step.pushes()) {
                stack.add(0, new Word(step.operand(), false));
            } else if (op >= Opcode.DUP1 && op < Opcode.LOG0) {
                if (!shuffle(op, stack)) {
                    return false;
                }
            } else {
                String effect = effect(op);
                if (effect.equals("--") || effect.charAt(0) - '0' > stack.size()) {
                    return false;
                }
                List<Word> top = stack.subList(0, effect.charAt(0) - '0');
                List<Word> taken = List.copyOf(top);
                top.clear();
                if (op == Opcode.SELFDESTRUCT
                        || (op == Opcode.CALL && taken.get(2).money())) {
                    return true;
                } else if ((op == Opcode.JUMP || op == Opcode.JUMPI) && !jump(taken, stack)) {
                    return false;
                } else if (effect.charAt(1) == '1') {
                    stack.add(0, result(op, taken));
                }
            }
        }
        return false;
    }

    private static boolean shuffle(int op, List<Word> stack) {
        int depth = op < Opcode.SWAP1 ? op - Opcode.DUP1 : op - Opcode.SWAP1 + 1;
        if (depth >= stack.size()) {
            return false;
        } else if (op < Opcode.SWAP1) {
            stack.add(0, stack.get(depth));
        } else {
            Collections.swap(stack, 0, depth);
        }
        return true;
    }

    /** Opens a branch at the destination if the jump may be taken, and tells whether it may also not be. */
    private boolean jump(List<Word> taken, List<Word> stack) {
        BigInteger condition = taken.size() == 1 ? ONE : taken.get(1).number();
        Integer destination = destinations.get(taken.get(0).number());
        if (destination != null && !ZERO.equals(condition)) {
            var branch = new Branch(destination, List.copyOf(stack));
            if (seen.add(branch)) {
                open.add(branch);
            }
        }
        return condition == null || condition.equals(ZERO);
    }

    private static String effect(int op) {
        if (op >= Opcode.LOG0 && op <= Opcode.LOG0 + 4) {
            return (op - Opcode.LOG0 + 2) + "0";
        }
        return switch (op) {
            case Opcode.CALL -> "71";
            case Opcode.DELEGATECALL, Opcode.STATICCALL -> "61";
            case Opcode.SELFDESTRUCT -> "10";
            default -> op < EFFECTS.size() ? EFFECTS.get(op) : "--";
        };
    }

    private static Word result(int op, List<Word> taken) {
        return switch (op) {
            case Opcode.CALLDATASIZE, Opcode.CALLDATALOAD -> new Word(ZERO, false);
            case Opcode.CALLVALUE -> new Word(PayeeDefinition.SIMULATED_PAYMENT_WEI, true);
            case Opcode.BALANCE, Opcode.SELFBALANCE -> new Word(null, true);
            default ->
                new Word(fold(op, taken), op < Opcode.LT && taken.stream().anyMatch(Word::money));
        };
    }

    /** Only what dispatchers and guards use is computed. */
    private static @Nullable BigInteger fold(int op, List<Word> taken) {
        BigInteger a = taken.isEmpty() ? null : taken.get(0).number();
        BigInteger b = taken.size() < 2 ? ZERO : taken.get(1).number();
        if (a == null || b == null) {
            return null;
        }
        return switch (op) {
            case Opcode.EQ, Opcode.ISZERO -> a.equals(b) ? ONE : ZERO;
            case Opcode.LT -> a.compareTo(b) < 0 ? ONE : ZERO;
            case Opcode.GT -> a.compareTo(b) > 0 ? ONE : ZERO;
            case Opcode.SUB -> a.subtract(b).mod(WORD);
            case Opcode.DIV -> b.equals(ZERO) ? ZERO : a.divide(b);
            case Opcode.AND -> a.and(b);
            case Opcode.XOR -> a.xor(b);
            case Opcode.SHR -> a.bitLength() > 8 ? ZERO : b.shiftRight(a.intValue());
            default -> null;
        };
    }
}
