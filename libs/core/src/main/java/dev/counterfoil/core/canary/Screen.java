package dev.counterfoil.core.canary;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a request about canaries. No complaint about it quotes anything until all of it is known to hold no secret. */
public final class Screen {
    public static final int LARGEST = 128 * 1024;

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Screen() {}

    /**
     * A report of a hit.
     *
     * @param withheld why its {@code observed} was taken out, if it was
     */
    public record Report<T>(T hit, @Nullable String withheld) {}

    public static <T> T read(byte[] body, Class<T> type) {
        return read(bounded(body), type);
    }

    /** An intruder may write what was observed, so a secret there is refused without losing the hit. */
    public static <T> Report<T> report(byte[] body, Class<T> type) {
        ObjectNode request = (ObjectNode) bounded(body);
        Optional<String> secret = Secrets.in(request.path("observed").asText());
        secret.ifPresent(what -> request.remove("observed"));
        return new Report<>(
                read(request, type),
                secret.map(what ->
                                "observed: this looks like " + what + ", so it was dropped; the hit itself has fired")
                        .orElse(null));
    }

    private static JsonNode bounded(byte[] body) {
        if (body.length > LARGEST) {
            throw new InvalidInput("a request about a canary is at most " + LARGEST + " bytes");
        }
        return Json.readUnquoted(body);
    }

    private static <T> T read(JsonNode request, Class<T> type) {
        request.fieldNames().forEachRemaining(name -> refuseSecret("a field's name", name));
        request.properties().forEach(field -> screen(field.getKey(), field.getValue()));
        return Json.read(request, type);
    }

    private static void screen(String field, JsonNode value) {
        String text = value.isContainerNode() ? value.toString() : value.asText();
        boolean ours = (field.equals("sha256") && Digest.FORM.matcher(text).matches())
                || (field.equals("id") && ID.matcher(text).matches());
        if (!ours) {
            refuseSecret(Json.quotable(field), text);
        }
    }

    private static void refuseSecret(String where, String text) {
        Secrets.in(text).ifPresent(what -> {
            throw new InvalidInput(
                            "this looks like " + what + ", so the request was dropped. Send only a decoy's public part:"
                                    + " its address, its name, or sha256: and then the hex digits of its hash")
                    .in(where);
        });
    }
}
