package dev.counterfoil.cli.ledger;

import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Frontier;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Unproven;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Builds the tree again from its entries, and holds it to every checkpoint as it reaches that one's size. */
final class Recount {
    private final Frontier frontier = new Frontier();
    private final Deque<Held> ahead;
    private final String source;
    private long agreed;

    private record Held(String place, Checkpoint tree) {}

    /** The source says whose entries these are, such as "the records". */
    Recount(String source, List<Anchor> checkpoints, List<NoteKey> keys) {
        this.source = source;
        this.ahead = checkpoints.stream()
                .map(anchor -> new Held(anchor.place(), anchor.open(keys)))
                .sorted(Comparator.comparingLong(held -> held.tree().size()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        compare();
    }

    long size() {
        return frontier.size();
    }

    void add(byte[] entry, Consumer<Frontier.Finished> finished) {
        frontier.add(entry, finished);
        compare();
    }

    void finish() {
        if (!ahead.isEmpty()) {
            throw new Unproven("entry %d is missing: %s end there, and the checkpoint in %s has %d"
                    .formatted(
                            size(),
                            source,
                            ahead.getLast().place(),
                            ahead.getLast().tree().size()));
        }
    }

    private void compare() {
        while (!ahead.isEmpty() && ahead.getFirst().tree().size() == size()) {
            Held held = ahead.removeFirst();
            if (!held.tree().root().equals(frontier.root())) {
                throw new Unproven(
                        "%s do not give the root of the checkpoint in %s; something among entries %d to %d was changed"
                                .formatted(source, held.place(), Math.min(agreed, size() - 1), size() - 1));
            }
            agreed = size();
        }
    }
}
