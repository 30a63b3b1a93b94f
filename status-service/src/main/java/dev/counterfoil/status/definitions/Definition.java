package dev.counterfoil.status.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.qute.TemplateData;
import java.util.List;
import java.util.Map;

/** What a signal means. It never changes: a new meaning gets a new id. */
@TemplateData
public record Definition(
        String id,
        String title,
        String summary,
        List<String> method,
        Map<String, JsonNode> thresholds,
        List<String> doesNotClaim) {}
