package dev.counterfoil.gate.agents;

import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bodies that enrol and change an agent. */
public final class AgentRequests {
    private static final int MOST_WALLETS = 100;

    private AgentRequests() {}

    public record NewAgent(
            String name,
            @Nullable List<Account> wallets,
            @Nullable String policyName) {
        public NewAgent {
            name = Names.parse("name", Json.required(name, "name"));
            policyName = policyName == null ? null : Names.parse("policy_name", policyName);
        }
    }

    public record NewWallet(Account address) {
        public NewWallet {
            Json.required(address, "address");
        }
    }

    /** What is left out stays as it is. */
    public record AgentChange(
            @Nullable List<Account> wallets, @Nullable String policyName) {
        public AgentChange {
            policyName = policyName == null ? null : Names.parse("policy_name", policyName);
        }
    }

    /** A wallet is enrolled on every chain, so the chain of a CAIP-10 account is dropped. */
    static List<Address> addresses(@Nullable List<Account> wallets) {
        List<Address> addresses = wallets == null
                ? List.of()
                : wallets.stream().map(Account::address).distinct().toList();
        if (addresses.size() > MOST_WALLETS) {
            throw new InvalidInput("an agent has at most " + MOST_WALLETS).in("wallets");
        } else if (addresses.contains(Address.ZERO)) {
            throw new InvalidInput("the zero address is nobody's wallet").in("wallets");
        }
        return addresses;
    }
}
