package dev.counterfoil.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** JSON written out again with sorted keys, as other languages' libraries do, so that its hash comes out the same. */
public record Rendering(Dialect dialect, String comma, String colon, Predicate<String> keeps) {
    /** {@code json.dumps(sort_keys=True)} */
    public static final Rendering PYTHON = new Rendering(Dialect.PYTHON, ", ", ": ", key -> true);

    /** {@code json.dumps(sort_keys=True, separators=(",", ":"))} */
    public static final Rendering PYTHON_COMPACT = new Rendering(Dialect.PYTHON, ",", ":", key -> true);

    /** RFC 8785. */
    public static final Rendering JAVASCRIPT = new Rendering(Dialect.JAVASCRIPT, ",", ":", key -> true);

    /** {@code JSON.stringify(root, Object.keys(root).sort())}, where the list filters the keys at every depth. */
    public static Rendering topLevelKeysOf(JsonNode root) {
        return new Rendering(Dialect.JAVASCRIPT, ",", ":", root::has);
    }

    public byte[] of(JsonNode json) {
        var out = new StringBuilder();
        write(json, out);
        return out.toString().getBytes(UTF_8);
    }

    private void write(JsonNode json, StringBuilder out) {
        if (json.isObject()) {
            writeObject(json, out);
        } else if (json.isArray()) {
            out.append('[');
            for (int i = 0; i < json.size(); i++) {
                write(json.get(i), out.append(i == 0 ? "" : comma));
            }
            out.append(']');
        } else if (json.isTextual()) {
            dialect.quote(json.textValue(), out);
        } else {
            out.append(json.isNumber() ? dialect.number(json) : json.asText());
        }
    }

    private void writeObject(JsonNode json, StringBuilder out) {
        List<String> keys = json.properties().stream()
                .map(Map.Entry::getKey)
                .filter(keeps)
                .sorted(dialect.keyOrder())
                .toList();
        out.append('{');
        for (int i = 0; i < keys.size(); i++) {
            dialect.quote(keys.get(i), out.append(i == 0 ? "" : comma));
            write(json.get(keys.get(i)), out.append(colon));
        }
        out.append('}');
    }
}
