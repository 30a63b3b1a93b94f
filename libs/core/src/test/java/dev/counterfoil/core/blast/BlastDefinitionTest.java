package dev.counterfoil.core.blast;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class BlastDefinitionTest {
    @Test
    void theDocumentStatesAndExplainsExactlyTheThresholdsInTheCode() throws Exception {
        JsonNode document;
        try (var json = getClass().getResourceAsStream("/definitions/" + BlastDefinition.ID + ".json")) {
            document = Json.MAPPER.readTree(json);
        }
        var inCode = new HashMap<String, String>();
        for (Field field : BlastDefinition.class.getFields()) {
            inCode.put(field.getName().toLowerCase(Locale.ROOT), field.get(null).toString());
        }
        var stated = new HashMap<String, String>();
        document.get("thresholds")
                .properties()
                .forEach(threshold ->
                        stated.put(threshold.getKey(), threshold.getValue().asText()));

        assertThat(inCode.remove("id")).isEqualTo(document.get("id").asText());
        assertThat(stated).isEqualTo(inCode);
        assertThat(document.get("method").toString()).contains(stated.keySet());
    }
}
