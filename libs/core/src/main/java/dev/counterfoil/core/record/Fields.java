package dev.counterfoil.core.record;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.counterfoil.core.value.Untrusted;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds a document's fields under the names that they go by, and keeps the departures that it meets. */
final class Fields {
    private final Set<Departure> departures = EnumSet.noneOf(Departure.class);
    private boolean shortened;

    /** The first usable value under the ERC's key, or else under it or one of the others in any case. */
    JsonNode find(JsonNode object, Predicate<JsonNode> usable, Departure ifRenamed, String key, String... others) {
        if (usable.test(object.path(key))) {
            return object.path(key);
        }
        JsonNode found = inAnyCase(object, usable, key);
        for (int i = 0; i < others.length && found.isMissingNode(); i++) {
            found = inAnyCase(object, usable, others[i]);
        }
        noteIf(!found.isMissingNode(), ifRenamed);
        return found;
    }

    private static JsonNode inAnyCase(JsonNode object, Predicate<JsonNode> usable, String key) {
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            if (member.getKey().equalsIgnoreCase(key) && usable.test(member.getValue())) {
                return member.getValue();
            }
        }
        return MissingNode.getInstance();
    }

    static boolean isGiven(JsonNode value) {
        return !value.isMissingNode() && !value.isNull();
    }

    static boolean isText(JsonNode value) {
        return value.isTextual() && !value.textValue().isBlank();
    }

    static @Nullable Untrusted fenced(String field, JsonNode value) {
        return isText(value) ? fenced(field, value.textValue()) : null;
    }

    static Untrusted fenced(String field, String text) {
        return new Untrusted("erc8004.registration." + field, text.strip());
    }

    <T> List<T> kept(List<T> all) {
        shortened |= all.size() > Reading.LONGEST_LIST;
        return List.copyOf(all.subList(0, Math.min(all.size(), Reading.LONGEST_LIST)));
    }

    void note(Departure departure) {
        departures.add(departure);
    }

    void noteIf(boolean found, Departure departure) {
        if (found) {
            note(departure);
        }
    }

    List<Departure> departures() {
        return List.copyOf(departures);
    }

    boolean shortened() {
        return shortened;
    }
}
