package dev.counterfoil.indexer.wallets;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.indexer.node.Range;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The wallets that a reading is for, and the blocks in which each is wanted. */
public final class Party {
    private static final Blocks ALL = new Blocks(0, Long.MAX_VALUE);
    private static final Blocks NONE = new Blocks(0, 0);

    private final Watchlist.Members members;
    private final Map<Long, Blocks> named;
    private final long othersUpTo;

    /** From one block up to, and without, another. */
    public record Blocks(long from, long until) {
        boolean overlap(long first, long last) {
            return from <= last && first < until;
        }
    }

    Party(Watchlist.Members members, Map<Long, Blocks> named, long othersUpTo) {
        this.members = members;
        this.named = named;
        this.othersUpTo = othersUpTo;
    }

    boolean wants(Address wallet, long block) {
        return wants(members.publicly.get(wallet), block) || isEnrolled(wallet, block);
    }

    /** Whether that wallet and block are being read for an enrolment. */
    boolean isEnrolled(Address wallet, long block) {
        return wants(members.enrolled.get(wallet), block);
    }

    /** A wallet that is tracked in both scopes counts twice. */
    int size() {
        return scans().mapToInt(
                        scan -> members.byScan.getOrDefault(scan, List.of()).size())
                .sum();
    }

    /** Those that are wanted in any block of the range. */
    Set<Address> within(Range range) {
        return scans().filter(scan -> blocks(scan).overlap(range.from(), range.to()))
                .flatMap(scan -> members.byScan.getOrDefault(scan, List.of()).stream())
                .collect(Collectors.toSet());
    }

    private Stream<Long> scans() {
        return (othersUpTo > 0 ? members.byScan.keySet() : named.keySet()).stream();
    }

    private boolean wants(@Nullable Long scan, long block) {
        return scan != null && blocks(scan).overlap(block, block);
    }

    private Blocks blocks(Long scan) {
        return named.getOrDefault(scan, scan <= othersUpTo ? ALL : NONE);
    }
}
