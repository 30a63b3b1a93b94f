package dev.counterfoil.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;

/** Reads our value types from a JSON string or number exactly as it was written, each through its own parser. */
final class Scalars {
    private Scalars() {}

    static SimpleModule module() {
        return new SimpleModule()
                .addSerializer(Instant.class, new TimeWriter())
                .addDeserializer(Account.class, from(Account::parse))
                .addDeserializer(Address.class, from(Address::parse))
                .addDeserializer(Bytes32.class, from(Bytes32::parse))
                .addDeserializer(Instant.class, from(Times::parse))
                .addDeserializer(Usd.class, from(Usd::parse))
                .addDeserializer(UUID.class, from(Scalars::id));
    }

    /** Formatting a time is slow, and answers given together carry the same few, so the latest are remembered. */
    private static final class TimeWriter extends JsonSerializer<Instant> {
        private record Written(Instant time, String text) {}

        private final AtomicReferenceArray<Written> latest = new AtomicReferenceArray<>(64);

        @Override
        public void serialize(Instant time, JsonGenerator json, SerializerProvider provider) throws IOException {
            int slot = Math.floorMod(time.toEpochMilli(), latest.length());
            Written written = latest.get(slot);
            if (written == null || !written.time().equals(time)) {
                written = new Written(time, time.toString());
                latest.set(slot, written);
            }
            json.writeString(written.text());
        }
    }

    private static UUID id(String text) {
        try {
            return UUID.fromString(text);
        } catch (IllegalArgumentException e) {
            throw new InvalidInput("expected an id, as an earlier answer gave it");
        }
    }

    /** An object or a list arrives as its opening bracket, which no parser accepts. */
    private static <T> JsonDeserializer<T> from(Function<String, T> parser) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
                return parser.apply(json.getText());
            }
        };
    }
}
