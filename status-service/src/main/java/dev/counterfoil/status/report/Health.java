package dev.counterfoil.status.report;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Comparator;
import java.util.List;

/**
 * The verdict on the whole.
 *
 * @param summary the first notice, or that all is well
 * @param notices what is wrong and then what is unfinished, a sentence each
 */
@RegisterForReflection(ignoreNested = false)
public record Health(State state, String summary, List<String> notices) {
    /** From worst to best. */
    public enum State {
        DEGRADED,
        CATCHING_UP,
        OK
    }

    record Notice(State state, String text) {}

    static Health of(List<Notice> found) {
        List<Notice> notices =
                found.stream().sorted(Comparator.comparing(Notice::state)).toList();
        return notices.isEmpty()
                ? new Health(State.OK, "The index is current and every worker is on time.", List.of())
                : new Health(
                        notices.get(0).state(),
                        notices.get(0).text(),
                        notices.stream().map(Notice::text).toList());
    }
}
