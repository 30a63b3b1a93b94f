package dev.counterfoil.core.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.Optional;

/** The policies that every operator has. A change to one is a new version. */
public final class BuiltInPolicies {
    public static final String RECOMMENDED = "recommended";

    public static final List<PolicyVersion> ALL = List.of(
            builtIn("balanced", """
                    {"type": "counterfoil.payee_facts", "refuse": ["frozen", "sweeper"], "on_unmeasured": "warn"},
                    {"type": "counterfoil.payee_facts", "refuse": ["look_alike"], "on_unmeasured": "log"},
                    {"type": "counterfoil.payee_facts", "refuse": ["forwarder"], "on_fail": "log"},
                    {"type": "counterfoil.new_payee_size", "on_fail": "warn", "on_unmeasured": "log", "floor_usd": "25"},
                    {"type": "counterfoil.out_of_character", "level": "major", "allow_unscored": true, "on_fail": "log"},
                    {"type": "counterfoil.index_age", "max_seconds": 300, "on_fail": "log"},
                    {"type": "counterfoil.complete_history", "on_fail": "log"}
                    """), builtIn("log-only", """
                    {"type": "counterfoil.payee_facts", "on_fail": "log",
                     "refuse": ["frozen", "sweeper", "look_alike", "forwarder", "swaps", "claim_selector"]},
                    {"type": "counterfoil.new_payee_size", "on_fail": "log"},
                    {"type": "counterfoil.out_of_character", "level": "notable", "allow_unscored": true, "on_fail": "log"},
                    {"type": "counterfoil.index_age", "max_seconds": 60, "on_fail": "log"},
                    {"type": "counterfoil.complete_history", "on_fail": "log"}
                    """), builtIn(RECOMMENDED, """
                    {"type": "counterfoil.payee_facts", "refuse": ["frozen", "sweeper"]},
                    {"type": "counterfoil.payee_facts", "refuse": ["look_alike"], "on_unmeasured": "log"},
                    {"type": "counterfoil.payee_facts", "refuse": ["forwarder"],
                     "on_fail": "warn", "on_unmeasured": "log", "floor_usd": "1"},
                    {"type": "counterfoil.new_payee_size", "on_fail": "warn", "on_unmeasured": "log", "floor_usd": "1"},
                    {"type": "counterfoil.out_of_character", "level": "major", "allow_unscored": true,
                     "on_fail": "warn", "on_unmeasured": "log", "floor_usd": "1"},
                    {"type": "counterfoil.index_age", "max_seconds": 60, "on_fail": "warn", "floor_usd": "1"},
                    {"type": "counterfoil.complete_history", "on_fail": "warn", "floor_usd": "1"}
                    """), builtIn("strict", """
                    {"type": "counterfoil.payee_facts", "refuse": ["frozen", "sweeper", "look_alike", "forwarder"]},
                    {"type": "counterfoil.payee_facts", "refuse": ["swaps", "claim_selector"], "on_fail": "warn"},
                    {"type": "counterfoil.new_payee_size"},
                    {"type": "counterfoil.new_payee", "max_usd": "1", "on_fail": "warn"},
                    {"type": "counterfoil.out_of_character", "level": "major", "allow_unscored": true},
                    {"type": "counterfoil.out_of_character", "level": "notable", "allow_unscored": true, "on_fail": "warn"},
                    {"type": "counterfoil.index_age", "max_seconds": 60},
                    {"type": "counterfoil.complete_history"}
                    """));

    private BuiltInPolicies() {}

    public static Optional<PolicyVersion> named(String name) {
        return ALL.stream().filter(policy -> policy.name().equals(name)).findFirst();
    }

    private static PolicyVersion builtIn(String name, String constraints) {
        String json = "{\"extends\": \"none\", \"constraints\": [" + constraints + "]}";
        return new PolicyVersion(name, 2, Json.read(json.getBytes(UTF_8), PolicyDocument.class));
    }
}
