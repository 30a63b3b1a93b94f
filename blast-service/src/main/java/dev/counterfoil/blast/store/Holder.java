package dev.counterfoil.blast.store;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Scope;
import dev.counterfoil.index.Subject;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A wallet as one audience knows it.
 *
 * @param operatorId who enrolled it, or {@link #PUBLIC}
 */
public record Holder(long operatorId, Address wallet) {
    public static final long PUBLIC = 0;

    public static List<Holder> of(Subject subject) {
        long audience = Objects.requireNonNullElse(subject.operatorId(), PUBLIC);
        return subject.agent().wallets().stream()
                .distinct()
                .map(wallet -> new Holder(audience, wallet))
                .toList();
    }

    public Scope scope() {
        return operatorId == PUBLIC ? Scope.PUBLIC : Scope.ENROLLED;
    }

    @Nullable
    Long operator() {
        return operatorId == PUBLIC ? null : operatorId;
    }
}
