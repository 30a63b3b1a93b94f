package dev.counterfoil.gate.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.recorder.Part;
import java.io.IOException;

/**
 * The facts as one JSON object: the six that were written when they were measured, then the agent's own.
 *
 * @param six a {@link Snapshot}'s part
 */
public record SevenFacts(Part six, Measurement<Familiarity> familiarity) implements JsonSerializable {
    @Override
    public void serialize(JsonGenerator json, SerializerProvider provider) throws IOException {
        json.writeStartObject();
        json.writeRaw(new String(six.body(), 1, six.body().length - 2, UTF_8));
        json.writeRaw(',');
        provider.defaultSerializeField("familiarity", familiarity, json);
        json.writeEndObject();
    }

    @Override
    public void serializeWithType(JsonGenerator json, SerializerProvider provider, TypeSerializer unused)
            throws IOException {
        serialize(json, provider);
    }
}
