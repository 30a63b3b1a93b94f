package dev.counterfoil.core.record;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.record.RegistrationFile.Pointer;
import dev.counterfoil.core.value.Address;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The registrations that a document names as its own. */
final class Pointers {
    private static final Pattern TOKEN_ID = Pattern.compile("\\d{1,78}");
    private static final Pattern REGISTRY = Pattern.compile("(eip155|erc8004):(\\d{1,18}):(0x\\p{XDigit}{40})");

    private Pointers() {}

    static List<Pointer> read(JsonNode document, Fields fields) {
        JsonNode listed = document.path("registrations");
        if (!listed.isArray() || listed.isEmpty()) {
            fields.note(Departure.REGISTRATIONS_MISSING);
            return List.of();
        }
        List<Pointer> pointers = new ArrayList<>();
        for (JsonNode entry : listed) {
            String id = entry.path("agentId").asText();
            boolean hasId = TOKEN_ID.matcher(id).matches();
            fields.noteIf(!hasId || !entry.path("agentId").isNumber(), Departure.REGISTRATION_ID);
            Matcher registry = REGISTRY.matcher(registry(entry, fields));
            boolean hasRegistry = registry.matches();
            fields.noteIf(!hasRegistry || !registry.group(1).equals("eip155"), Departure.REGISTRATION_REGISTRY);
            if (hasId && hasRegistry) {
                pointers.add(new Pointer(
                        Long.parseLong(registry.group(2)),
                        new Address(registry.group(3).toLowerCase(Locale.ROOT)),
                        new BigInteger(id)));
            }
        }
        return fields.kept(pointers);
    }

    /** Some write its parts as fields of their own. */
    private static String registry(JsonNode entry, Fields fields) {
        if (entry.hasNonNull("agentRegistry")) {
            return entry.path("agentRegistry").asText();
        }
        fields.note(Departure.REGISTRATION_REGISTRY);
        return "eip155:" + entry.path("chainId").asText() + ":"
                + entry.path("registryAddress").asText();
    }
}
