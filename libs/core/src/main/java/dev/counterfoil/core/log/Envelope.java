package dev.counterfoil.core.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A record as it is hashed and stored: the same for every kind, so it can be proved without being understood.
 *
 * @param version of this kind's content
 * @param operator whose record it is; null for an anonymous caller's or an admin's
 * @param subject what it is filed under, as is {@code tag}; both are hashed, so that an audit finds a record refiled
 * @param parts the citations of the shared parts that it rests on
 */
public record Envelope<T>(
        UUID id,
        String kind,
        int version,
        @Nullable Long operator,
        String subject,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String tag,
        List<String> parts,
        T content) {
    /** Reads a stored body whose content is of this type. */
    public static <T> Envelope<T> read(byte[] body, Class<T> content) {
        try {
            return Json.MAPPER.readValue(
                    body, Json.MAPPER.getTypeFactory().constructParametricType(Envelope.class, content));
        } catch (IOException e) {
            throw new IllegalStateException("a stored record cannot be read", e);
        }
    }
}
