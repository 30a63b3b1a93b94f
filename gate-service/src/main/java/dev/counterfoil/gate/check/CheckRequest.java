package dev.counterfoil.gate.check;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.core.policy.PolicyDocument;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.gate.budget.Budgets;
import dev.counterfoil.platform.problem.Problem.Code;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Can this agent pay this address, now, this much? */
public record CheckRequest(
        @Schema(description = "An enrolled name, a wallet, a token id or a slug. An agent key may leave it out.")
        @Nullable
        String agent,

        @Schema(required = true) Account payee,
        @Nullable Usd amountUsd,

        @Schema(description = "With `amount`, in place of `amount_usd`: a dollar stablecoin's address") @Nullable
        Account asset,

        @Schema(description = "In the asset's own units, as x402 gives it") @Nullable
        String amount,

        @Nullable String policyName,

        @Schema(description = "A policy for this check alone") @Nullable
        PolicyDocument policy,

        @Schema(description = "Answer and record, but hold nothing")
        boolean dryRun,

        @Schema(description = "A chain's id, name or CAIP-2 id; needed only where several are followed") @Nullable
        String chain,

        @Schema(description = "When the payment can no longer be made; RFC 3339 or Unix seconds") @Nullable
        Instant validBefore,

        @Schema(description = "The nonce of the payment's EIP-3009 authorization") @Nullable
        Bytes32 nonce,

        @Schema(description = "The hold of an earlier check of this payment, to be replaced") @Nullable
        UUID hold,

        @Schema(description = "What the payment comes over, for a budget per connection") @Nullable
        String connection,

        @Schema(description = "Only the signer sets this") @Nullable
        Signing signing) {
    private static final Duration LONGEST_HOLD = Duration.ofDays(31);

    /**
     * Says that the payment is about to be signed.
     *
     * @param approved the codes of the warnings that operators have approved
     */
    public record Signing(Address wallet, List<String> approved) {}

    public CheckRequest {
        Json.required(payee, "payee");
        if (amountUsd != null && (asset != null || amount != null)) {
            throw new InvalidInput("give this, or asset with amount, not both").in("amount_usd");
        } else if (amountUsd == null && (asset == null || amount == null)) {
            throw new InvalidInput("this field is required, unless both asset and amount are given").in("amount_usd");
        } else if (amount != null && !amount.matches("[0-9]{1,78}")) {
            throw new InvalidInput("expected a whole, non-negative number of the asset's units").in("amount");
        } else if (policy != null && policyName != null) {
            throw new InvalidInput("give this or policy_name, not both; a policy can name another in extends")
                    .in("policy");
        }
        policyName = policyName == null ? null : Names.parse("policy_name", policyName);
        connection = connection == null ? null : Names.parse("connection", connection);
    }

    Usd dollars(ChainProfile chain) {
        if (asset == null) {
            return Objects.requireNonNull(amountUsd);
        }
        Token token = chain.tokens().stream()
                .filter(listed -> listed.dollar() && listed.address().equals(asset.address()) && asset.isOn(chain.id()))
                .findFirst()
                .orElseThrow(() -> Code.UNSUPPORTED_ASSET.because(
                        "asset: on " + chain.name() + " only these have a dollar value here: "
                                + chain.tokens().stream()
                                        .filter(Token::dollar)
                                        .map(listed -> listed.symbol() + " " + listed.address())
                                        .collect(Collectors.joining(", "))));
        try {
            return Usd.of(Usd.ofUnits(new BigInteger(amount), token.decimals()).dollars());
        } catch (InvalidInput invalid) {
            throw invalid.in("amount");
        }
    }

    /** When a hold for this payment expires. */
    Instant expiry(Instant now) {
        if (validBefore == null) {
            return now.plus(Budgets.HOLD_LIFE);
        } else if (!validBefore.isAfter(now) || validBefore.isAfter(now.plus(LONGEST_HOLD))) {
            throw new InvalidInput("expected a time within the next " + LONGEST_HOLD.toDays() + " days")
                    .in("valid_before");
        }
        return validBefore;
    }
}
