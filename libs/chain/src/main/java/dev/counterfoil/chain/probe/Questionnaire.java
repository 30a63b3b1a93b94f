package dev.counterfoil.chain.probe;

import static dev.counterfoil.chain.probe.Evm.number;
import static dev.counterfoil.chain.probe.Evm.op;
import static dev.counterfoil.chain.probe.Evm.steps;
import static dev.counterfoil.chain.probe.Evm.when;
import static dev.counterfoil.chain.probe.Evm.whilst;
import static dev.counterfoil.core.blast.BlastDefinition.VIEW_GAS;
import static dev.counterfoil.core.facts.Opcode.ADD;
import static dev.counterfoil.core.facts.Opcode.AND;
import static dev.counterfoil.core.facts.Opcode.BALANCE;
import static dev.counterfoil.core.facts.Opcode.CODECOPY;
import static dev.counterfoil.core.facts.Opcode.CODESIZE;
import static dev.counterfoil.core.facts.Opcode.EQ;
import static dev.counterfoil.core.facts.Opcode.EXTCODECOPY;
import static dev.counterfoil.core.facts.Opcode.EXTCODEHASH;
import static dev.counterfoil.core.facts.Opcode.EXTCODESIZE;
import static dev.counterfoil.core.facts.Opcode.GAS;
import static dev.counterfoil.core.facts.Opcode.GT;
import static dev.counterfoil.core.facts.Opcode.LT;
import static dev.counterfoil.core.facts.Opcode.MLOAD;
import static dev.counterfoil.core.facts.Opcode.MSTORE;
import static dev.counterfoil.core.facts.Opcode.MSTORE8;
import static dev.counterfoil.core.facts.Opcode.MUL;
import static dev.counterfoil.core.facts.Opcode.RETURN;
import static dev.counterfoil.core.facts.Opcode.RETURNDATASIZE;
import static dev.counterfoil.core.facts.Opcode.SHL;
import static dev.counterfoil.core.facts.Opcode.SHR;
import static dev.counterfoil.core.facts.Opcode.STATICCALL;
import static dev.counterfoil.core.facts.Opcode.SUB;

import dev.counterfoil.chain.probe.Evm.Variable;
import dev.counterfoil.core.value.Address;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A program that answers as many questions as one call can. Like {@link Survey} it runs as creation code. It stops by
 * itself when its gas or the room for its result runs low, so it fits any node's limit, and a contract that burns all
 * the gas it is given only makes it stop sooner. Of what a contract returns, four words are copied.
 *
 * <p>The code is followed by the questions and then by the addresses that they name. A question is its mode, its
 * selector, and for its target and each argument two bytes that say how far from the end that address lies. An answer
 * is a zero byte if there was none, or else its length plus one and then its bytes without leading zeros.
 */
final class Questionnaire {
    /** EIP-3860. */
    private static final int LARGEST_PROGRAM = 49_152;

    /** EIP-170, which creation code's result must keep to. Each of its bytes costs gas, as if it were deployed. */
    private static final int LARGEST_RESULT = 24_576;

    private static final int GAS_PER_RESULT_BYTE = 200;

    /** Enough to give a view its full share (EIP-150) and still finish, so that no view fails for want of ours. */
    private static final int SPARE_GAS = VIEW_GAS + 50_000;

    private static final int ROOM_FOR_CODE = 1024;
    private static final int QUESTION_BYTES = 13;
    private static final int MOST_ADDRESSES = 4;

    private static final Variable CURSOR = new Variable(0);
    private static final Variable END = new Variable(1);
    private static final Variable QUESTION = new Variable(2);
    private static final Variable MODE = new Variable(3);
    private static final Variable TARGET = new Variable(4);
    private static final Variable ANSWERED = new Variable(5);
    private static final Variable VALUE = new Variable(6);
    private static final Variable LENGTH = new Variable(7);
    private static final Variable OUT = new Variable(8);
    private static final long INPUT = OUT.end();
    private static final long RETURNED = INPUT + 128;
    private static final long RESULT = RETURNED + 128;

    private static final Evm ZERO = number(0);
    private static final Evm SCRATCH = op(MLOAD, ZERO);
    private static final Evm ANSWER_ALL = answerAll();

    /** A first part of the questions that were offered. */
    final List<Question> asked;

    final byte[] program;

    private Questionnaire(List<Question> asked, byte[] program) {
        this.asked = asked;
        this.program = program;
    }

    /** With as many of the questions as fit, from the first. */
    static Questionnaire of(List<Question> offered) {
        var places = new LinkedHashMap<Address, Integer>();
        var questions = ByteBuffer.allocate(LARGEST_PROGRAM);
        int room = LARGEST_PROGRAM - ROOM_FOR_CODE - QUESTION_BYTES - 20 * MOST_ADDRESSES;
        int count = 0;
        while (count < offered.size() && questions.position() + 20 * places.size() <= room) {
            write(offered.get(count++), questions, places);
        }
        questions.flip();
        int table = 20 * places.size();
        byte[] code = steps(
                        END.set(op(SUB, op(CODESIZE), number(table))),
                        CURSOR.set(op(SUB, END.get(), number(questions.remaining()))),
                        ANSWER_ALL)
                .assemble();
        var program = ByteBuffer.allocate(code.length + questions.remaining() + table);
        program.put(code).put(questions);
        places.forEach((address, fromEnd) -> program.put(program.capacity() - fromEnd, address.bytes()));
        return new Questionnaire(offered.subList(0, count), program.array());
    }

    private static void write(Question question, ByteBuffer out, Map<Address, Integer> places) {
        var named = new ArrayList<>(question.arguments());
        named.add(0, question.target());
        out.put((byte) question.mode()).putInt(question.selector());
        for (int i = 0; i < MOST_ADDRESSES; i++) {
            int fromEnd =
                    i < named.size() ? places.computeIfAbsent(named.get(i), first -> 20 * (places.size() + 1)) : 0;
            out.putShort((short) fromEnd);
        }
    }

    /** Adds what was answered, and gives the number of questions that the program got through. */
    int decode(byte[] result, Map<Question, BigInteger> answers) {
        if (result.length == 0) {
            throw new Unreadable("the node did not run the probe, or allows it too little gas");
        }
        var data = ByteBuffer.wrap(result);
        int count = 0;
        for (; data.hasRemaining(); count++) {
            int length = data.get() - 1;
            if (count == asked.size() || length < -1 || length > Math.min(32, data.remaining())) {
                throw new Unreadable("the node's answer to the probe is malformed");
            }
            if (length >= 0) {
                answers.put(asked.get(count), new BigInteger(1, Survey.take(data, length)));
            }
        }
        return count;
    }

    private static Evm answerAll() {
        Evm size = op(SUB, OUT.get(), number(RESULT));
        Evm hasRoom = op(LT, size, number(LARGEST_RESULT - 33));
        Evm hasGas = op(GT, op(GAS), op(ADD, number(SPARE_GAS), op(MUL, size, number(GAS_PER_RESULT_BYTE))));
        return steps(
                OUT.set(number(RESULT)),
                whilst(
                        op(AND, op(LT, CURSOR.get(), END.get()), op(AND, hasRoom, hasGas)),
                        readQuestion(),
                        when(op(LT, MODE.get(), number(Question.COIN_BALANCE)), view()),
                        when(modeIs(Question.COIN_BALANCE), VALUE.set(op(BALANCE, TARGET.get()))),
                        when(
                                modeIs(Question.CODE_HASH),
                                when(op(EXTCODESIZE, TARGET.get()), VALUE.set(op(EXTCODEHASH, TARGET.get())))),
                        when(modeIs(Question.DESIGNATOR), designator()),
                        writeAnswer()),
                op(RETURN, number(RESULT), size));
    }

    private static Evm readQuestion() {
        return steps(
                op(CODECOPY, ZERO, CURSOR.get(), number(QUESTION_BYTES)),
                CURSOR.set(CURSOR.plus(QUESTION_BYTES)),
                QUESTION.set(op(SHR, number(256 - 8 * QUESTION_BYTES), SCRATCH)),
                MODE.set(op(SHR, number(96), QUESTION.get())),
                copyAddress(0, 0),
                TARGET.set(op(SHR, number(96), SCRATCH)),
                ANSWERED.set(number(1)),
                VALUE.set(ZERO));
    }

    /** A call to no code succeeds and returns nothing, which is no answer either. */
    private static Evm view() {
        Evm inputSize = op(ADD, number(4), op(MUL, number(32), op(AND, MODE.get(), number(3))));
        Evm wanted = op(MUL, number(32), op(SHR, number(2), MODE.get()));
        return steps(
                op(MSTORE, number(INPUT), op(SHL, number(224), op(SHR, number(64), QUESTION.get()))),
                copyAddress(1, INPUT + 16),
                copyAddress(2, INPUT + 48),
                copyAddress(3, INPUT + 80),
                ANSWERED.set(op(
                        STATICCALL,
                        number(VIEW_GAS),
                        TARGET.get(),
                        number(INPUT),
                        inputSize,
                        number(RETURNED),
                        number(128))),
                ANSWERED.set(op(AND, ANSWERED.get(), op(GT, op(RETURNDATASIZE), op(ADD, wanted, number(31))))),
                VALUE.set(op(MLOAD, op(ADD, number(RETURNED), wanted))));
    }

    private static Evm designator() {
        return when(
                op(EQ, op(EXTCODESIZE, TARGET.get()), number(23)),
                op(EXTCODECOPY, TARGET.get(), ZERO, ZERO, number(23)),
                when(op(EQ, op(SHR, number(232), SCRATCH), number(0xef0100)), VALUE.set(op(SHR, number(72), SCRATCH))));
    }

    private static Evm writeAnswer() {
        Evm bits = op(MUL, number(8), LENGTH.get());
        return steps(
                LENGTH.set(ZERO),
                when(ANSWERED.get(), whilst(op(SHR, bits, VALUE.get()), LENGTH.set(LENGTH.plus(1)))),
                op(MSTORE8, OUT.get(), op(ADD, LENGTH.get(), ANSWERED.get())),
                op(MSTORE, OUT.plus(1), op(SHL, op(SUB, number(256), bits), VALUE.get())),
                OUT.set(op(ADD, OUT.plus(1), LENGTH.get())));
    }

    private static Evm copyAddress(int which, long to) {
        Evm fromEnd = op(AND, op(SHR, number(48 - 16L * which), QUESTION.get()), number(0xffff));
        return op(CODECOPY, number(to), op(SUB, op(CODESIZE), fromEnd), number(20));
    }

    private static Evm modeIs(int mode) {
        return op(EQ, MODE.get(), number(mode));
    }
}
