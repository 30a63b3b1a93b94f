package dev.counterfoil.core.log;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.UUID;

/** Record ids are version 7 UUIDs: they sort by time, and their 74 random bits cannot be guessed. */
public final class RecordIds {
    private static final int RANDOM_BYTES = 10;

    private final SecureRandom random = new SecureRandom();

    /** Drawn in bulk, since a draw costs far more than the bytes it gives. */
    private final ByteBuffer drawn = ByteBuffer.allocate(RANDOM_BYTES * 512).position(RANDOM_BYTES * 512);

    public synchronized UUID next(Instant now) {
        if (!drawn.hasRemaining()) {
            random.nextBytes(drawn.clear().array());
        }
        return new UUID(
                (now.toEpochMilli() << 16) | 0x7000 | (drawn.getShort() & 0x0FFF),
                (drawn.getLong() >>> 2) | Long.MIN_VALUE);
    }

    /** When the record was made, to the millisecond. */
    public static Instant time(UUID id) {
        return Instant.ofEpochMilli(id.getMostSignificantBits() >>> 16);
    }

    /** Sorts before every record made at or after this time, and after every earlier one. */
    public static UUID first(Instant time) {
        return new UUID(time.toEpochMilli() << 16, 0);
    }
}
