package dev.counterfoil.platform.database;

import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.data.Numeric;
import io.vertx.sqlclient.impl.ArrayTuple;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Lets any array be bound as an {@code Object[]}, which is all that an empty collection can be made into. Vert.x fits
 * one to the type that the statement wants, except for these, where it casts the array or trips on a null.
 */
final class Parameters extends ArrayTuple {
    Parameters() {
        super(12);
    }

    @Override
    public Buffer @Nullable [] getArrayOfBuffers(int position) {
        return array(position, Buffer[].class);
    }

    @Override
    public UUID @Nullable [] getArrayOfUUIDs(int position) {
        return array(position, UUID[].class);
    }

    @Override
    public OffsetDateTime @Nullable [] getArrayOfOffsetDateTimes(int position) {
        return array(position, OffsetDateTime[].class);
    }

    @Override
    public Numeric @Nullable [] getArrayOfNumerics(int position) {
        return array(position, Numeric[].class);
    }

    @Override
    public Long @Nullable [] getArrayOfLongs(int position) {
        return array(position, Long[].class);
    }

    @Override
    public Integer @Nullable [] getArrayOfIntegers(int position) {
        return array(position, Integer[].class);
    }

    private <T> T @Nullable [] array(int position, Class<T[]> type) {
        Object[] values = (Object[]) getValue(position);
        return values == null ? null : Arrays.copyOf(values, values.length, type);
    }
}
