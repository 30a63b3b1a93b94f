package dev.counterfoil.core.claims;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one check of a claim observed.
 *
 * @param reason in our own words; whatever it needs of a stranger's is in {@code quoted}
 * @param commitment the strongest that ties the document to the feedback
 * @param hashScheme the one that gave the feedback's hash
 * @param hashes each that was computed, by scheme
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Verdict(
        Rung rung,
        Outcome outcome,
        Code code,
        String reason,
        List<Caveat> caveats,
        List<Untrusted> quoted,
        @Nullable Commitment commitment,
        @Nullable Commitment hashScheme,
        Map<String, Bytes32> hashes,
        @Nullable Shape shape,
        @Nullable Citation cited,
        @Nullable Payment payment) {
    public static final String DEFINITION = "counterfoil.claim.v1";

    /** For a URI that gave no bytes. */
    public static Verdict unread(Code code, String observation) {
        return new Notes().verdict(code, observation);
    }

    /** Whether some of the work is left for a later check. */
    public boolean isUnfinished() {
        return code.isInterruption() || caveats.contains(Caveat.INDEX_INCOMPLETE);
    }

    /** Whether a later check's verdict takes this one's place. One that could not finish erases nothing that is known. */
    public boolean yieldsTo(Verdict later) {
        if (!later.isUnfinished()) {
            return true;
        } else if (later.outcome == Outcome.TRUE) {
            return outcome != Outcome.TRUE || isUnfinished();
        }
        return code.isInterruption() || (outcome == Outcome.UNKNOWN && later.rung.compareTo(rung) > 0);
    }

    /** Wording and hashes do not count: a page that has a clock on it fails to match in the same way each time. */
    public boolean saysTheSameAs(Verdict other) {
        return gist().equals(other.gist());
    }

    private List<@Nullable Object> gist() {
        return Arrays.asList(code, caveats, commitment, shape, cited, payment);
    }
}
