package dev.counterfoil.core.canary;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * An account at one block.
 *
 * @param codeHash null if it has no code
 * @param delegate its EIP-7702 delegate, if that is what its code names
 */
public record AccountState(
        long nonce,
        BigInteger wei,
        @Nullable Bytes32 codeHash,
        @Nullable Address delegate) {}
