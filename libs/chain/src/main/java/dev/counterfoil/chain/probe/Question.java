package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.core.value.Address;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Something about the chain's state whose answer is one word.
 *
 * @param mode for a view, four times the place of the wanted word plus the number of arguments
 */
record Question(int mode, Address target, int selector, List<Address> arguments) {
    static final int COIN_BALANCE = 16;
    static final int CODE_HASH = 17;
    static final int DESIGNATOR = 18;

    /** One of the first four words that a function of up to three addresses returns. */
    record View(int selector, int word) {
        static View of(String signature, int word) {
            return new View(ByteBuffer.wrap(Abi.selector(signature)).getInt(), word);
        }

        Question ask(Address contract, Address... arguments) {
            return new Question(4 * word + arguments.length, contract, selector, List.of(arguments));
        }
    }

    static Question coinBalance(Address account) {
        return new Question(COIN_BALANCE, account, 0, List.of());
    }

    /** Zero if it has no code. */
    static Question codeHash(Address account) {
        return new Question(CODE_HASH, account, 0, List.of());
    }

    /** The 23 bytes of an EIP-7702 account's code, which end in its delegate; zero for any other account. */
    static Question designator(Address account) {
        return new Question(DESIGNATOR, account, 0, List.of());
    }
}
