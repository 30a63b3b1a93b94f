package dev.counterfoil.core.pay;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The approvals that a warned payment needs.
 *
 * @param by the ids of the tokens that have approved
 * @param until when it is too late to approve, and to sign what was approved
 * @param declinedBy the id of the token that refused
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Approval(
        int needed, List<UUID> by, Instant until, @Nullable UUID declinedBy) {

    public static Approval asked(int needed, Instant until) {
        return new Approval(needed, List.of(), until, null);
    }

    Approval givenBy(UUID token) {
        return new Approval(
                needed, Stream.concat(by.stream(), Stream.of(token)).distinct().toList(), until, null);
    }

    Approval refusedBy(UUID token) {
        return new Approval(needed, by, until, token);
    }

    public int missing() {
        return Math.max(0, needed - by.size());
    }
}
