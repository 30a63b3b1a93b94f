package dev.counterfoil.core.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DefinitionsTest {
    @Test
    void theScoresDefinitionStatesExactlyTheWeightsAndThresholdsInTheCode() throws Exception {
        JsonNode document = read(Score.DEFINITION);
        String method = document.get("method").toString();
        Map<String, String> inCode = constants(Limits.class);
        inCode.putAll(constants(Peak.class));
        inCode.put("percentile", Integer.toString(Amounts.PERCENTILE));
        inCode.put("notable_line", Score.NOTABLE_LINE.toString());
        inCode.put("major_line", Score.MAJOR_LINE.toString());
        assertThat(method).contains(inCode.keySet());
        for (Signal signal : Signal.values()) {
            String name = lower(signal.name());
            assertThat(method).contains(name);
            inCode.put(name + "_weight", BigDecimal.valueOf(signal.weight, 2).toString());
            if (signal.full > 0) {
                inCode.put(name + "_from", Integer.toString(signal.from));
                inCode.put(name + "_full", Integer.toString(signal.full));
            }
        }
        assertThat(thresholds(document)).isEqualTo(inCode);
    }

    @Test
    void itNumbersTwelveFeaturesInTheCodesOrderWithThirteenReasons() throws IOException {
        String method = read(Score.DEFINITION).get("method").toString();
        int number = 0;
        for (Feature feature : Feature.values()) {
            assertThat(method).contains("\"" + ++number + ". " + lower(feature.name()) + " gives ");
        }
        assertThat(number).isEqualTo(12);
        assertThat(Signal.values()).hasSize(13);
    }

    @Test
    void theHarmRulesStateTheThresholdsInTheCode() throws Exception {
        assertThat(thresholds(read(Harm.Kind.DRAIN.definition()))).isEqualTo(constants(DrainRule.class));
        assertThat(thresholds(read(Harm.Kind.POISONING_LOSS.definition())))
                .isEqualTo(Map.of("plantings", Integer.toString(Limits.PLANTINGS)));
    }

    private static JsonNode read(String id) throws IOException {
        try (var json = Habits.class.getResourceAsStream("/definitions/" + id + ".json")) {
            JsonNode document = Json.MAPPER.readTree(json);
            assertThat(document.get("id").asText()).isEqualTo(id);
            return document;
        }
    }

    private static Map<String, String> thresholds(JsonNode document) {
        Map<String, String> stated = new HashMap<>();
        document.get("thresholds")
                .properties()
                .forEach(it -> stated.put(it.getKey(), it.getValue().asText()));
        return stated;
    }

    private static Map<String, String> constants(Class<?> type) throws IllegalAccessException {
        Map<String, String> constants = new HashMap<>();
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                constants.put(lower(field.getName()), field.get(null).toString());
            }
        }
        return constants;
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
