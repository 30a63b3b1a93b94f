package dev.counterfoil.canary;

import dev.counterfoil.canary.fires.Fires;
import io.micrometer.core.instrument.config.MeterFilter;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Keeps the number of canary records, which would tell of plants and fires, out of the metrics. */
final class Discretion {
    private Discretion() {}

    @Produces
    @Singleton
    static MeterFilter withoutCanaries() {
        return MeterFilter.deny(meter -> Fires.WRITER.equals(meter.getTag("writer")));
    }
}
