package dev.counterfoil.core.claims;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When something happened, on one axis: log positions within a chain, or seconds between chains. It lies somewhere from
 * {@code earliest} to {@code latest}, so an order that these do not settle is null.
 */
public record Moment(long earliest, long latest) {
    /** While a wallet was an agent's. It has no end while it lasts. */
    public record Tenure(long from, @Nullable Long until) {}

    public static Moment at(long point) {
        return new Moment(point, point);
    }

    public @Nullable Boolean before(long point) {
        if (latest < point) {
            return true;
        }
        return earliest > point ? Boolean.FALSE : null;
    }

    public @Nullable Boolean within(List<Tenure> tenures) {
        boolean doubt = false;
        for (Tenure tenure : tenures) {
            long until = tenure.until() == null ? Long.MAX_VALUE : tenure.until();
            if (tenure.from() < earliest && latest < until) {
                return true;
            }
            doubt |= tenure.from() <= latest && earliest <= until;
        }
        return doubt ? null : Boolean.FALSE;
    }
}
