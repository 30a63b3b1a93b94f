package dev.counterfoil.portal.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;

/** The seven facts of a check, each as a sentence. */
final class Facts {
    private Facts() {}

    /** Empty if there is no answer. */
    static ArrayNode of(JsonNode answer) {
        ArrayNode rows = Json.MAPPER.createArrayNode();
        for (var fact : answer.path("facts").properties()) {
            JsonNode value = fact.getValue().path("value");
            ObjectNode row = rows.addObject().setAll((ObjectNode) fact.getValue());
            row.put("name", fact.getKey()).put("says", value.isObject() ? say(fact.getKey(), value) : null);
            if (value.hasNonNull("look_alike_of")) {
                String payee = answer.path("payee").asText();
                String known = value.path("look_alike_of").asText();
                row.set("payee", runs(payee, known));
                row.set("known", runs(known, payee));
            }
        }
        return rows;
    }

    private static String say(String fact, JsonNode value) {
        return switch (fact) {
            case "code" ->
                (value.path("sweeper").asBoolean() ? "A sweeper: it passes on what it receives. It is " : "It is ")
                        + switch (value.path("kind").asText()) {
                            case "plain_key" -> "a plain key.";
                            case "delegated" ->
                                "a key that is delegated to "
                                        + value.path("delegate").asText() + ".";
                            default -> "a contract.";
                        };
            case "forwarding" ->
                value.path("forwards").asBoolean()
                        ? "It passes on %s of what it receives, typically within %s s."
                                .formatted(
                                        percent(value),
                                        value.path("median_seconds").asText())
                        : "It is not seen to pass funds on as a habit.";
            case "swaps" ->
                value.path("swaps").asBoolean()
                        ? "It swaps " + percent(value) + " of what it sends."
                        : "It is not seen to swap.";
            case "funding" ->
                "Funders listed: %d. Exits listed: %d."
                        .formatted(
                                value.path("funders").size(),
                                value.path("exits").size());
            case "claim_selector" ->
                value.path("exposed").asBoolean()
                        ? "It has a claim-on-proof function."
                        : "It has no claim-on-proof function.";
            case "freeze" ->
                value.path("frozen").asBoolean()
                        ? "A token's issuer has frozen it."
                        : "No listed token's issuer has frozen it.";
            default ->
                (value.path("never_paid").asBoolean()
                                ? "The agent has never paid it"
                                : "The agent has paid it $"
                                        + value.path("paid_usd").asText())
                        + (value.path("new_size").asBoolean() ? ", and this size is new." : ".");
        };
    }

    private static String percent(JsonNode value) {
        return Math.round(100 * value.path("share").asDouble()) + "%";
    }

    /** An address in pieces that are all the same as the other's digits, or all different. */
    private static ArrayNode runs(String address, String other) {
        ArrayNode runs = Json.MAPPER.createArrayNode();
        for (int start = 0, end = 1; start < address.length(); end++) {
            boolean differs = address.charAt(start) != other.charAt(start);
            if (end == address.length() || differs != (address.charAt(end) != other.charAt(end))) {
                runs.addObject().put("digits", address.substring(start, end)).put("differs", differs);
                start = end;
            }
        }
        return runs;
    }
}
