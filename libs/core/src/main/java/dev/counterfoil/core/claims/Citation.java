package dev.counterfoil.core.claims;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import org.jspecify.annotations.Nullable;

/**
 * The payment that a document asserts. What it does not name is null.
 *
 * @param amount a decimal number, which may be of whole tokens or of their units
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Citation(
        long chain,
        Bytes32 txHash,
        @Nullable Address payer,
        @Nullable Address payee,
        @Nullable Address asset,
        @Nullable String amount) {}
