package dev.counterfoil.core.claims;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one climb of the ladder has found so far. */
final class Notes {
    final Set<Caveat> caveats = EnumSet.noneOf(Caveat.class);
    final List<Untrusted> quoted = new ArrayList<>();
    private final Map<String, Bytes32> hashes = new LinkedHashMap<>();

    @Nullable
    Commitment commitment;

    @Nullable
    Commitment hashScheme;

    @Nullable
    Shape shape;

    @Nullable
    Citation cited;

    @Nullable
    Payment payment;

    void computed(Commitment scheme, Bytes32 hash) {
        hashes.put(scheme.name().toLowerCase(Locale.ROOT), hash);
    }

    Verdict verdict(Code code, String observation) {
        // The host can rewrite a proof that the hash leaves out, so nothing in it may count against the rater.
        boolean deniable = code.outcome == Outcome.FALSE || code.outcome == Outcome.NO_CLAIM;
        Code said = deniable && caveats.contains(Caveat.PAYMENT_NOT_COMMITTED) ? Code.PROOF_NOT_COMMITTED : code;
        var reason = new StringBuilder(observation);
        caveats.forEach(caveat -> reason.append(' ').append(caveat.sentence));
        return new Verdict(
                said.rung,
                said.outcome,
                said,
                reason.toString(),
                List.copyOf(caveats),
                List.copyOf(quoted),
                commitment,
                hashScheme,
                new LinkedHashMap<>(hashes),
                shape,
                cited,
                payment);
    }
}
