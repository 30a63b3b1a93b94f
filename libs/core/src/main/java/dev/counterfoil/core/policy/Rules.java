package dev.counterfoil.core.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the constraint vocabulary: AP2's {@code payment.*} types and our {@code counterfoil.*} ones. */
public final class Rules {
    private static final Map<String, Class<? extends Constraint>> TYPES = Map.ofEntries(
            Map.entry("payment.allowed_payees", AllowedPayees.class),
            Map.entry("payment.amount_range", AmountRange.class),
            Map.entry("payment.budget", Budget.class),
            Map.entry("payment.agent_recurrence", Recurrence.class),
            Map.entry("payment.execution_date", ExecutionDate.class),
            Map.entry("counterfoil.new_payee", NewPayee.class),
            Map.entry("counterfoil.new_payee_size", NewPayeeSize.class),
            Map.entry("counterfoil.payee_facts", RefusedFacts.class),
            Map.entry("counterfoil.index_age", IndexAge.class),
            Map.entry("counterfoil.complete_history", CompleteHistory.class),
            Map.entry("counterfoil.out_of_character", OutOfCharacter.class));

    private static final List<String> WEIGHT_FIELDS = List.of("on_fail", "on_unmeasured", "floor_usd");

    private Rules() {}

    /** The fields that say what a constraint weighs. */
    record Weight(
            @Nullable Level onFail,
            @Nullable Level onUnmeasured,
            @Nullable Usd floorUsd) {
        Weight {
            if (onFail == Level.ALLOW || onUnmeasured == Level.ALLOW) {
                throw new InvalidInput("expected block, warn or log")
                        .in(onFail == Level.ALLOW ? "on_fail" : "on_unmeasured");
            }
        }
    }

    /** Throws {@link InvalidInput} for anything that is not understood in full. */
    static Rule parse(JsonNode json) {
        if (!(json instanceof ObjectNode fields)) {
            throw new InvalidInput("a constraint is a JSON object with a type");
        }
        String type = fields.path("type").asText();
        Class<? extends Constraint> shape = TYPES.get(type);
        if (shape == null) {
            throw new InvalidInput("'" + Json.quotable(type) + "' is not understood; the types are "
                            + String.join(", ", new TreeSet<>(TYPES.keySet())))
                    .in("type");
        }
        Weight weight = Json.read(fields.deepCopy().retain(WEIGHT_FIELDS), Weight.class);
        if (type.startsWith("payment.") && weight.floorUsd() != null) {
            throw new InvalidInput("a payment.* constraint holds at every size, so it takes no floor").in("floor_usd");
        }
        ObjectNode own = fields.deepCopy().remove(WEIGHT_FIELDS);
        own.remove("type");
        Level onFail = Objects.requireNonNullElse(weight.onFail(), Level.BLOCK);
        return new Rule(
                Json.read(own, shape),
                onFail,
                Objects.requireNonNullElse(weight.onUnmeasured(), onFail),
                Objects.requireNonNullElse(weight.floorUsd(), Usd.ZERO));
    }

    /** What is not understood blocks, whatever its {@code on_fail} says. */
    static Rule parseOrBlock(JsonNode json) {
        try {
            return parse(json);
        } catch (InvalidInput invalid) {
            String detail = "the policy has a constraint that is not understood: " + invalid.getMessage();
            Constraint unresolved = (situation, usage, findings) -> findings.fails("unresolved_constraint", detail);
            return new Rule(unresolved, Level.BLOCK, Level.BLOCK, Usd.ZERO);
        }
    }
}
