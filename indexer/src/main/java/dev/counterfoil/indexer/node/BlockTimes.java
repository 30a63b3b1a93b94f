package dev.counterfoil.indexer.node;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The times of blocks whose logs came without one. Where blocks keep a least gap, two that are exactly as close as they
 * can be fix the time of every block between them, so few headers are needed.
 */
final class BlockTimes {
    /** So few are simply asked for. */
    private static final int FEW = 8;

    private BlockTimes() {}

    /**
     * Gives a time for each block.
     *
     * @param blocks ascending and distinct
     * @param leastGap zero if the chain promises none
     * @param ask reads the headers of some of the blocks, in one round
     */
    static Map<Long, Instant> of(List<Long> blocks, Duration leastGap, Function<Set<Long>, Map<Long, Instant>> ask) {
        Map<Long, Instant> times = new HashMap<>();
        List<List<Long>> open = blocks.isEmpty() ? List.of() : List.of(blocks);
        while (!open.isEmpty()) {
            Set<Long> wanted = new TreeSet<>();
            for (List<Long> run : open) {
                wanted.addAll(isAskedWhole(run, leastGap) ? run : List.of(run.get(0), run.get(run.size() - 1)));
            }
            wanted.removeAll(times.keySet());
            times.putAll(ask.apply(wanted));
            List<List<Long>> halves = new ArrayList<>();
            for (List<Long> run : open) {
                if (!isAskedWhole(run, leastGap) && !fill(run, leastGap, times)) {
                    halves.add(run.subList(0, run.size() / 2 + 1));
                    halves.add(run.subList(run.size() / 2, run.size()));
                }
            }
            open = halves;
        }
        return times;
    }

    private static boolean isAskedWhole(List<Long> run, Duration leastGap) {
        return run.size() <= FEW || leastGap.isZero();
    }

    private static boolean fill(List<Long> run, Duration leastGap, Map<Long, Instant> times) {
        long first = run.get(0);
        long last = run.get(run.size() - 1);
        Instant start = Objects.requireNonNull(times.get(first));
        if (!start.plus(leastGap.multipliedBy(last - first)).equals(times.get(last))) {
            return false;
        }
        run.forEach(block -> times.put(block, start.plus(leastGap.multipliedBy(block - first))));
        return true;
    }
}
