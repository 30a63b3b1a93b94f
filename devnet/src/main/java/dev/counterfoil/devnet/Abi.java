package dev.counterfoil.devnet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.datatypes.Bool;
import org.web3j.abi.datatypes.DynamicArray;
import org.web3j.abi.datatypes.DynamicBytes;
import org.web3j.abi.datatypes.Type;
import org.web3j.abi.datatypes.generated.Int256;
import org.web3j.abi.datatypes.generated.Uint256;
import org.web3j.utils.Numeric;

/** Calldata from plain Java values, and values from returned words. */
public final class Abi {
    private Abi() {}

    /**
     * Calldata, as hex.
     *
     * @param signature such as {@code transfer(address,uint256)}
     * @param arguments each an Address, Wallet, Bytes32, Usd (in USDC's units), Integer, Long, BigInteger, Boolean,
     *     String, byte[], or a List of one-word values
     */
    public static String call(String signature, Object... arguments) {
        return keccak(signature).hex().substring(0, 10) + encode(arguments);
    }

    /** Of a signature it is the event's topic. */
    public static Bytes32 keccak(String text) {
        return Bytes32.of(Hashes.keccak256(text.getBytes(UTF_8)));
    }

    public static Bytes32 word(String returned, int index) {
        return Bytes32.parse("0x" + returned.substring(2 + 64 * index, 2 + 64 * (index + 1)));
    }

    public static BigInteger number(Bytes32 word) {
        return new BigInteger(1, word.bytes());
    }

    /** Hex digits with no prefix, ready to follow a selector or creation code. */
    static String encode(Object... values) {
        return FunctionEncoder.encodeConstructor(
                List.of(Arrays.stream(values).map(Abi::typed).toArray(Type<?>[]::new)));
    }

    /** Solidity's {@code keccak256(abi.encode(...))}. */
    public static Bytes32 hash(Object... values) {
        return hashOfHex(encode(values));
    }

    static Bytes32 hashOfHex(String hex) {
        return Bytes32.of(Hashes.keccak256(Numeric.hexStringToByteArray(hex)));
    }

    private static Type<?> typed(Object value) {
        if (value instanceof String text) {
            return new DynamicBytes(text.getBytes(UTF_8));
        } else if (value instanceof byte[] bytes) {
            return new DynamicBytes(bytes);
        } else if (value instanceof Boolean flag) {
            return new Bool(flag);
        } else if (value instanceof List<?> items) {
            return new DynamicArray<>(
                    Uint256.class,
                    items.stream().map(item -> new Uint256(integer(item))).toList());
        }
        BigInteger integer = integer(value);
        return integer.signum() < 0 ? new Int256(integer) : new Uint256(integer);
    }

    private static BigInteger integer(Object value) {
        if (value instanceof Wallet wallet) {
            return integer(wallet.address());
        } else if (value instanceof Address address) {
            return new BigInteger(1, address.bytes());
        } else if (value instanceof Bytes32 word) {
            return number(word);
        } else if (value instanceof Usd amount) {
            return BigInteger.valueOf(amount.micros());
        } else if (value instanceof Long || value instanceof Integer || value instanceof BigInteger) {
            return new BigInteger(value.toString());
        }
        throw new IllegalArgumentException(
                "no ABI form for a " + value.getClass().getName());
    }
}
