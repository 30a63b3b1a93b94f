package dev.counterfoil.core.decision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came of a decision. It is appended, and the decision's own entry never changes.
 *
 * @param outcomeRef what shows it, such as a transaction's hash
 */
public record Closing(
        String outcomeRef, Status status, @Nullable String note) {
    /** Whether the action went as claimed. */
    public enum Status {
        DONE,
        /** It was tried and did not complete, or was not let through. */
        FAILED,
        /** It did something other than what was claimed. */
        BROKEN,
        WALKED_BACK
    }

    public Closing {
        Texts.required(outcomeRef, "outcome_ref");
        status = Objects.requireNonNullElse(status, Status.DONE);
        Texts.optional(note, "note");
    }

    /** Why a decision with these outcomes so far cannot have one of that status, if it cannot. */
    public static Optional<String> objection(boolean wasSend, Set<Status> earlier, Status next) {
        if (!wasSend) {
            return Optional.of("the decision was not SEND, so nothing should have run");
        }
        boolean afterthought = next == Status.BROKEN || next == Status.WALKED_BACK;
        return earlier.isEmpty() || (afterthought && !earlier.contains(next))
                ? Optional.empty()
                : Optional.of(
                        "the decision already has its outcome; only broken and walked_back may follow, once each");
    }

    /** An entry from a writer that has no statuses is of an action that was done. */
    public static Status statusOf(Link outcome) {
        return Stream.of(Status.values())
                .filter(status -> status.name().equalsIgnoreCase(outcome.text("status")))
                .findFirst()
                .orElse(Status.DONE);
    }

    public ObjectNode fields(String decisionHash) {
        ObjectNode fields = Json.MAPPER.valueToTree(this);
        if (note == null) {
            fields.remove("note");
        }
        return fields.put("type", Link.OUTCOME).put("decision_ref", decisionHash);
    }
}
