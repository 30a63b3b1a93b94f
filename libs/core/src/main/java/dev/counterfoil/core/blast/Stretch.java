package dev.counterfoil.core.blast;

import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The blocks from one to another, both included. It is empty if it ends before it begins. */
public record Stretch(long from, long to) {
    /** The unbroken stretch down from {@code head} that these parts cover between them. Null parts are skipped. */
    public static Stretch downFrom(long head, @Nullable Stretch... parts) {
        long from = head + 1;
        for (Stretch part : Stream.of(parts)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(Stretch::to).reversed())
                .toList()) {
            if (part.to >= from - 1) {
                from = Math.min(from, part.from);
            }
        }
        return new Stretch(from, head);
    }

    public long length() {
        return Math.max(0, to - from + 1);
    }
}
