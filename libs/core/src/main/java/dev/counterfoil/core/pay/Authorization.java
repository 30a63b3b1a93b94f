package dev.counterfoil.core.pay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.math.BigInteger;
import java.time.Instant;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/** An EIP-3009 {@code TransferWithAuthorization} that is valid from the start of time. */
public record Authorization(Address from, Address to, BigInteger value, Instant validBefore, Bytes32 nonce) {
    private static final byte[] TYPE = hash("TransferWithAuthorization(address from,address to,uint256 value,"
            + "uint256 validAfter,uint256 validBefore,bytes32 nonce)");
    private static final byte[] DOMAIN_TYPE =
            hash("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");

    /** What the payer signs, by EIP-712. */
    public byte[] digest(Coin coin) {
        byte[] struct = hashOf(
                TYPE,
                Bytes32.of(from).bytes(),
                Bytes32.of(to).bytes(),
                word(value),
                word(BigInteger.ZERO),
                word(BigInteger.valueOf(validBefore.getEpochSecond())),
                nonce.bytes());
        return hashOf(new byte[] {0x19, 0x01}, separator(coin), struct);
    }

    static byte[] separator(Coin coin) {
        return hashOf(
                DOMAIN_TYPE,
                hash(coin.domainName()),
                hash(coin.domainVersion()),
                word(BigInteger.valueOf(coin.chainId())),
                Bytes32.of(coin.address()).bytes());
    }

    private static byte[] word(BigInteger number) {
        return BigIntegers.asUnsignedByteArray(32, number);
    }

    private static byte[] hash(String text) {
        return Hashes.keccak256(text.getBytes(UTF_8));
    }

    private static byte[] hashOf(byte[]... parts) {
        return Hashes.keccak256(Arrays.concatenate(parts));
    }
}
