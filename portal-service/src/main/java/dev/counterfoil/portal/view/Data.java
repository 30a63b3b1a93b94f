package dev.counterfoil.portal.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.pages.Ages;
import dev.counterfoil.portal.api.Call;
import io.quarkus.qute.TemplateExtension;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A JSON object as a template reads it. A field that is absent is null, and every number is its text. */
public final class Data {
    private static final int BRIEF = 14;

    private final JsonNode json;

    private Data(JsonNode json) {
        this.json = json;
    }

    public static @Nullable Object of(JsonNode json) {
        if (json.isObject()) {
            return new Data(json);
        } else if (json.isArray()) {
            return json.valueStream().map(Data::of).toList();
        }
        return json.isBoolean() ? json.asBoolean() : json.isNull() || json.isMissingNode() ? null : json.asText();
    }

    /** What templates may ask of data. */
    @TemplateExtension
    public static final class Filters {
        private Filters() {}

        @TemplateExtension(matchName = TemplateExtension.ANY)
        static @Nullable Object field(Data data, String name) {
            return of(data.json.path(name));
        }

        static String ago(String time) {
            return Ages.between(Instant.parse(time), Instant.now()) + " ago";
        }

        static String fromNow(String time) {
            return "in " + Ages.between(Instant.now(), Instant.parse(time));
        }

        /** An id or a hash, cut short. Never for an address that someone must tell from its look-alike. */
        static String brief(String id) {
            return id.length() <= BRIEF ? id : id.substring(0, 6) + "…" + id.substring(id.length() - 6);
        }

        static String words(String code) {
            return code.replace('_', ' ');
        }

        static String capital(String word) {
            return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
        }

        static String madeAt(String recordId) {
            return RecordIds.time(UUID.fromString(recordId)).toString();
        }

        static String span(String period) {
            return Map.of("PT1H", "hour", "P1D", "day", "P7D", "week", "P30D", "30 days")
                    .getOrDefault(period, period);
        }

        static boolean asksForChain(String problem) {
            return problem.startsWith("chain:");
        }

        static String inUrl(String text) {
            return Call.escape(text);
        }

        static String listed(List<?> values) {
            return values.stream().map(String::valueOf).collect(Collectors.joining(", "));
        }

        /** The class that colours a verdict. The word is always shown too. */
        public static String tone(String verdict) {
            return switch (verdict) {
                case "allow", "held", "holds", "true", "ok", "accepted", "settled", "armed", "delivered" -> "good";
                case "warn", "notable", "pending", "approved", "not_checked", "stale", "unknown" -> "wary";
                case "block", "major", "failed", "false", "deviant", "open", "fired", "refused", "declined", "deny" ->
                    "bad";
                default -> "quiet";
            };
        }
    }
}
