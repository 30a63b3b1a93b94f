package dev.counterfoil.recorder;

import java.util.List;

/** An answer, and the records that must be durable before anyone gets it. */
public record Outcome<R>(R answer, List<Entry> entries) {
    public static <R> Outcome<R> of(R answer, Entry entry) {
        return new Outcome<>(answer, List.of(entry));
    }

    /** An answer that changed nothing and says nothing new. */
    public static <R> Outcome<R> unrecorded(R answer) {
        return new Outcome<>(answer, List.of());
    }
}
