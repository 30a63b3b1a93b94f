package dev.counterfoil.ledger.decisions;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.recorder.Entry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The content of an entry's record, which is also the answer to whoever made it.
 *
 * @param admissionRequired of a decision: whether its action must be admitted before it is taken
 */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Committed(
        UUID id, String entryHash, Link entry, @Nullable Boolean admissionRequired) {
    static final Entry.Kind KIND = new Entry.Kind("decision.entry", 1);
}
