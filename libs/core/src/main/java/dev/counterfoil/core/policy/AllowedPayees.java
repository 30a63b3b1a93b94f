package dev.counterfoil.core.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code payment.allowed_payees}: only these payees. An empty list allows nobody. */
public final class AllowedPayees implements Constraint {
    private final Set<Account> accounts;

    /** AP2's payee. Only the id decides; as CAIP-10 it is allowed on that chain alone. */
    record Payee(
            Account id, @Nullable String name, @Nullable String website) {
        Payee {
            Json.required(id, "id");
        }
    }

    @JsonCreator
    AllowedPayees(@JsonProperty("allowed") @Nullable List<Payee> allowed) {
        accounts = Json.required(allowed, "allowed").stream().map(Payee::id).collect(Collectors.toSet());
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        Account payee = situation.payee();
        if (!accounts.contains(payee) && !accounts.contains(new Account(payee.address(), null))) {
            findings.fails(
                    "payee_not_allowed", "the payee is not among the policy's " + accounts.size() + " allowed payees");
        }
    }
}
