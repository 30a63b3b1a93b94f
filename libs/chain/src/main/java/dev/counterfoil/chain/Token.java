package dev.counterfoil.chain;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A token that a chain's profile lists. Logs of any other contract count for nothing.
 *
 * @param dollar whether one whole token is taken as one dollar
 * @param domain null where it is not known
 */
public record Token(
        String symbol,
        Address address,
        int decimals,
        boolean dollar,
        @Nullable Domain domain,
        FreezeStyle freeze) {

    /** The name and version under which the token checks EIP-712 signatures. */
    public record Domain(String name, String version) {}

    public boolean freezable() {
        return freeze != FreezeStyle.NONE;
    }

    /** The EIP-712 domain separator on the given chain. */
    public Optional<Bytes32> domainSeparator(long chainId) {
        if (domain == null) {
            return Optional.empty();
        }
        var fields = ByteBuffer.allocate(5 * 32)
                .put(Abi.hash("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)")
                        .bytes())
                .put(Abi.hash(domain.name()).bytes())
                .put(Abi.hash(domain.version()).bytes())
                .put(Abi.word(chainId).bytes())
                .put(Bytes32.of(address).bytes());
        return Optional.of(Bytes32.of(Hashes.keccak256(fields.array())));
    }
}
