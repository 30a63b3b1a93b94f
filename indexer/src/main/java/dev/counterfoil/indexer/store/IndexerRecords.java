package dev.counterfoil.indexer.store;

import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The indexer's recorder, and the ids that keep a subject's history in order. */
@Singleton
public class IndexerRecords {
    private final Recorder recorder;

    IndexerRecords(Recorders recorders) {
        this.recorder = recorders.of("indexer");
    }

    public Recorder recorder() {
        return recorder;
    }

    /** A subject's history is in the order of its ids, whichever replica's clock made the one before. */
    public UUID idAfter(@Nullable UUID last) {
        Instant now = Instant.now();
        Instant least = last == null ? now : RecordIds.time(last).plusMillis(1);
        return recorder.newId(now.isBefore(least) ? least : now);
    }
}
