package dev.counterfoil.core.facts;

import dev.counterfoil.core.facts.PayeeState.ClaimSelector;
import dev.counterfoil.core.facts.PayeeState.Code;
import dev.counterfoil.core.facts.PayeeState.CodeKind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** From what was read of a payee's code to the facts about it. */
public final class StateRules {
    public static final Code PLAIN_KEY = new Code(CodeKind.PLAIN_KEY, null, null, false, null);

    /** What became of a simulated payment. */
    public enum Payment {
        /** It was kept, refunded or rejected. */
        NOT_SWEPT,
        SWEPT,
        /** The node cannot simulate, so the code's shape stands in. */
        NOT_SIMULATED
    }

    private StateRules() {}

    /** The families are delegates. A contract that resembles one is judged by what it does with the payment. */
    public static Code code(@Nullable Address delegate, Bytes32 codeHash, CodeTraits traits, Payment payment) {
        Optional<SweeperFamily> family = delegate == null
                ? Optional.empty()
                : SweeperFamily.byAddress(delegate).or(() -> Optional.ofNullable(traits.family()));
        boolean sweeps = payment == Payment.NOT_SIMULATED ? traits.forwarderShape() : payment == Payment.SWEPT;
        return new Code(
                delegate == null ? CodeKind.CONTRACT : CodeKind.DELEGATED,
                delegate,
                codeHash,
                sweeps || family.isPresent(),
                family.map(SweeperFamily::label).orElse(null));
    }

    /** Over the payee's own code and any that it delegates to. */
    public static ClaimSelector claimSelector(Collection<CodeTraits> code) {
        List<String> selectors = code.stream()
                .flatMap(traits -> traits.claimSelectors().stream())
                .distinct()
                .sorted()
                .toList();
        return new ClaimSelector(!selectors.isEmpty(), selectors);
    }
}
