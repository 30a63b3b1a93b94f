package dev.counterfoil.core.level;

import dev.counterfoil.core.record.Probe;
import dev.counterfoil.core.record.RegistrationFile;
import dev.counterfoil.core.value.Untrusted;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A registration's URI, and what came of asking for it.
 *
 * @param block how far the chain is indexed, which was so at {@code indexedAt}
 * @param uri null if it is empty
 * @param probe null until it has been asked
 * @param file null unless the probe shows a document
 * @param asked the positions, among the file's services, of the endpoints that are asked
 * @param endpoints by position, those that have been
 */
public record AgentRecord(
        long registeredAtBlock,
        long block,
        Instant indexedAt,
        @Nullable Untrusted uri,
        @Nullable Probe probe,
        @Nullable RegistrationFile file,
        List<Integer> asked,
        Map<Integer, Probe> endpoints) {}
