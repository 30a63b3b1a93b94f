package dev.counterfoil.core.blast;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;

/** The unsigned transaction that sets an allowance to nothing. */
public record Revocation(long chainId, Address from, Address to, String value, String data) {
    /** {@code approve(address,uint256)}. */
    private static final String TOKEN_APPROVE = "0x095ea7b3";

    /** {@code approve(address,address,uint160,uint48)}. */
    private static final String PERMIT2_APPROVE = "0x87517c45";

    private static final String ZERO = "0".repeat(64);

    static Revocation of(long chainId, Address wallet, Lead lead) {
        String spender = word(lead.spender());
        return switch (lead.via()) {
            case ERC20 -> new Revocation(chainId, wallet, lead.token(), "0x0", TOKEN_APPROVE + spender + ZERO);
            case PERMIT2 ->
                new Revocation(
                        chainId,
                        wallet,
                        Lead.PERMIT2,
                        "0x0",
                        PERMIT2_APPROVE + word(lead.token()) + spender + ZERO + ZERO);
        };
    }

    private static String word(Address address) {
        return Bytes32.of(address).hex().substring(2);
    }
}
