package dev.counterfoil.canary.fires;

import dev.counterfoil.core.canary.Sighting;
import java.util.List;
import java.util.UUID;

/**
 * Sightings of one canary, some of which may have been told before.
 *
 * @param chainId {@link #OFF_CHAIN} if they were not seen on a chain
 */
public record Touch(UUID plant, long chainId, List<Sighting> sightings) {
    public static final long OFF_CHAIN = 0;
}
