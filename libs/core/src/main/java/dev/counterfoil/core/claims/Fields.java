package dev.counterfoil.core.claims;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.InvalidInput;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads single values out of a stranger's JSON. */
final class Fields {
    private Fields() {}

    /** Absent, null, or an empty string. */
    static boolean isBlank(JsonNode value) {
        return value.isMissingNode()
                || value.isNull()
                || (value.isTextual() && value.textValue().isBlank());
    }

    /** A string as it is, and anything else as JSON. */
    static String text(JsonNode value) {
        return value.isTextual() ? value.textValue() : value.toString();
    }

    /** Null unless it is an address, bare or as CAIP-10. A wrong checksum is let pass: the chain will tell. */
    static @Nullable Account account(JsonNode value) {
        try {
            return Account.parse(value.asText().toLowerCase(Locale.ROOT));
        } catch (InvalidInput notAnAddress) {
            return null;
        }
    }
}
