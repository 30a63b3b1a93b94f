package dev.counterfoil.core.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Function;

/** Reads our value types from a JSON string or number exactly as it was written, each through its own parser. */
final class Scalars {
    private Scalars() {}

    static SimpleModule module() {
        return new SimpleModule()
                .addDeserializer(Account.class, from(Account::parse))
                .addDeserializer(Address.class, from(Address::parse))
                .addDeserializer(Bytes32.class, from(Bytes32::parse))
                .addDeserializer(Instant.class, from(Times::parse))
                .addDeserializer(Usd.class, from(Usd::parse))
                .addDeserializer(UUID.class, from(Scalars::id));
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
