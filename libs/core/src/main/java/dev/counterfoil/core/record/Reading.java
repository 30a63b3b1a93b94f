package dev.counterfoil.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.record.RegistrationFile.Form;
import dev.counterfoil.core.value.Untrusted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A registration document, read as leniently as it can be without guessing. No input makes it throw. */
public record Reading(RegistrationFile file, List<Endpoint> endpoints) {
    public static final String DEFINITION = "counterfoil.record.probe.v1";
    public static final int MOST_ENDPOINTS = 8;
    static final int LONGEST_LIST = 32;

    private static final String TYPE = "https://eips.ethereum.org/EIPS/eip-8004#registration-v1";

    public static Reading of(byte[] bytes) {
        LenientJson json = LenientJson.of(bytes);
        Form form = form(json, bytes);
        return form == Form.DESCRIPTION ? description(json) : new Reading(RegistrationFile.only(form), List.of());
    }

    /** Only the name, outside the fence: cut to what the fence would show, and fit for a text column. */
    public static Optional<String> rawName(byte[] bytes) {
        JsonNode document = LenientJson.of(bytes).root();
        return Optional.ofNullable(document.path("name").textValue())
                .filter(name -> !isError(document))
                .map(name -> name.strip()
                        .codePoints()
                        .filter(c -> c != 0 && Character.getType(c) != Character.SURROGATE)
                        .limit(Untrusted.LONGEST)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                        .toString()
                        .strip())
                .filter(name -> !name.isEmpty());
    }

    private static Form form(LenientJson json, byte[] bytes) {
        JsonNode root = json.root();
        if (json.beyondLimits()) {
            return Form.BEYOND_LIMITS;
        } else if (root.isObject() && isError(root)) {
            return Form.ERROR_OBJECT;
        } else if (Fields.isText(root.path("name")) || describes(root)) {
            return Form.DESCRIPTION;
        } else if (root.isContainerNode()) {
            return Form.OTHER_JSON;
        }
        String text = new String(bytes, UTF_8).replace('\uFEFF', ' ').strip();
        if (text.isEmpty()) {
            return Form.EMPTY;
        }
        return text.startsWith("<") ? Form.HTML : Form.NOT_JSON;
    }

    private static boolean describes(JsonNode root) {
        return Fields.isText(root.path("description")) || listsServices(root);
    }

    private static boolean listsServices(JsonNode root) {
        return !root.path("services").isEmpty() || !root.path("endpoints").isEmpty();
    }

    /** An error may have a name and a description too, so an HTTP status in it outweighs those. */
    private static boolean isError(JsonNode root) {
        if (listsServices(root) || TYPE.equals(root.path("type").textValue())) {
            return false;
        }
        boolean failed = Stream.of("code", "status", "statusCode")
                .mapToInt(key -> root.path(key).asInt())
                .anyMatch(status -> status >= 400 && status < 600);
        boolean complains =
                Stream.of("error", "errors", "detail", "message", "msg").anyMatch(root::hasNonNull);
        return failed || (complains && !Fields.isText(root.path("name")));
    }

    private static Reading description(LenientJson json) {
        JsonNode document = json.root();
        var fields = new Fields();
        json.mended().forEach(fields::note);
        JsonNode type = document.path("type");
        fields.noteIf(!Fields.isGiven(type), Departure.TYPE_MISSING);
        fields.noteIf(Fields.isGiven(type) && !TYPE.equals(type.textValue()), Departure.TYPE_NONSTANDARD);
        fields.noteIf(!Fields.isText(document.path("name")), Departure.NAME_MISSING);
        fields.noteIf(!Fields.isText(document.path("description")), Departure.DESCRIPTION_MISSING);
        fields.noteIf(!Fields.isText(document.path("image")), Departure.IMAGE_MISSING);
        var services = new Services(document, fields);
        var file = new RegistrationFile(
                Form.DESCRIPTION,
                Fields.fenced("name", document.path("name")),
                Fields.fenced("description", document.path("description")),
                services.fenced(),
                x402(document, fields),
                flag(document.path("active"), fields, Departure.ACTIVE_NOT_A_BOOLEAN),
                trust(document, fields),
                Pointers.read(document, fields),
                fields.departures(),
                fields.shortened());
        return new Reading(file, services.toAsk());
    }

    /** One widespread template has {@code 8004Support} in the place of this field. What it meant is not guessed. */
    private static @Nullable Boolean x402(JsonNode document, Fields fields) {
        JsonNode value = fields.find(document, Fields::isGiven, Departure.X402_KEY, "x402Support");
        fields.noteIf(value.isMissingNode() && document.has("8004Support"), Departure.X402_KEY);
        fields.noteIf(value.isObject(), Departure.X402_NOT_A_BOOLEAN);
        return flag(value.isObject() ? value.path("enabled") : value, fields, Departure.X402_NOT_A_BOOLEAN);
    }

    private static @Nullable Boolean flag(JsonNode value, Fields fields, Departure ifMistyped) {
        fields.noteIf(Fields.isGiven(value) && !value.isBoolean(), ifMistyped);
        return value.isBoolean() ? value.booleanValue() : null;
    }

    private static List<Untrusted> trust(JsonNode document, Fields fields) {
        JsonNode listed =
                fields.find(document, Fields::isGiven, Departure.TRUST_KEY, "supportedTrust", "supportedTrusts");
        List<Untrusted> models = new ArrayList<>();
        if (listed.isArray()) {
            listed.valueStream()
                    .filter(Fields::isText)
                    .forEach(model -> models.add(Fields.fenced("trust", model.textValue())));
        }
        boolean allNames = listed.isArray() && models.size() == listed.size();
        fields.noteIf(!listed.isMissingNode() && !allNames, Departure.TRUST_NOT_A_LIST_OF_NAMES);
        return fields.kept(models);
    }
}
