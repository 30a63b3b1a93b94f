package dev.counterfoil.core.record;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.record.RegistrationFile.Service;
import dev.counterfoil.core.uri.WebUrl;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A document's services, in any of the shapes that they are written in. */
final class Services {
    /** An empty string stands for what the entry leaves out. */
    private record Entry(String name, String endpoint) {}

    private final Fields fields;
    private final List<Entry> entries;

    Services(JsonNode document, Fields fields) {
        this.fields = fields;
        JsonNode listed =
                fields.find(document, value -> !value.isEmpty(), Departure.SERVICES_KEY, "services", "endpoints");
        if (listed.isMissingNode()) {
            listed = fields.find(document, Fields::isGiven, Departure.SERVICES_KEY, "services", "endpoints");
        }
        fields.noteIf(listed.isMissingNode(), Departure.SERVICES_MISSING);
        fields.noteIf(!listed.isMissingNode() && !listed.isArray(), Departure.SERVICES_NOT_A_LIST);
        List<Entry> all = new ArrayList<>();
        if (listed.isArray()) {
            listed.forEach(value -> all.add(entry("", value)));
        } else if (listed.has("endpoint") || Fields.isText(listed)) {
            all.add(entry("", listed));
        } else {
            for (var named : listed.properties()) {
                JsonNode value = named.getValue();
                (value.isArray() ? value.valueStream() : Stream.of(value))
                        .forEach(each -> all.add(entry(named.getKey().strip(), each)));
            }
        }
        fields.noteIf(all.removeIf(Services::isWallet), Departure.WALLET_AS_SERVICE);
        all.removeIf(entry -> entry.name().isEmpty() && entry.endpoint().isEmpty());
        this.entries = fields.kept(all);
    }

    private Entry entry(String key, JsonNode value) {
        if (!value.isObject()) {
            fields.note(Departure.SERVICE_NOT_AN_OBJECT);
            String text = Fields.isText(value) ? value.textValue().strip() : "";
            // A bare word in a list, such as "chat", names a service and does not say where it is.
            return key.isEmpty() && text.chars().noneMatch(c -> ":.@".indexOf(c) >= 0)
                    ? new Entry(text, "")
                    : new Entry(key, text);
        }
        JsonNode name = fields.find(value, Fields::isText, Departure.SERVICE_NAME_KEY, "name", "type", "protocol");
        JsonNode endpoint = fields.find(
                value, Fields::isText, Departure.SERVICE_ENDPOINT_KEY, "endpoint", "url", "uri", "serviceEndpoint");
        fields.noteIf(name.isMissingNode() && key.isEmpty(), Departure.SERVICE_NAME_MISSING);
        fields.noteIf(endpoint.isMissingNode(), Departure.SERVICE_ENDPOINT_MISSING);
        return new Entry(name.asText(key).strip(), endpoint.asText("").strip());
    }

    private static boolean isWallet(Entry entry) {
        return entry.name().equalsIgnoreCase("agentWallet") || entry.name().equalsIgnoreCase("wallet");
    }

    List<Service> fenced() {
        return entries.stream()
                .map(entry -> new Service(
                        entry.name().isEmpty() ? null : Fields.fenced("service.name", entry.name()),
                        entry.endpoint().isEmpty() ? null : Fields.fenced("service.endpoint", entry.endpoint())))
                .toList();
    }

    /** Where there are too many, those that promise a handshake come first. */
    List<Endpoint> toAsk() {
        return IntStream.range(0, entries.size())
                .boxed()
                .flatMap(
                        at -> WebUrl.parse(entries.get(at).endpoint())
                                .map(url -> Endpoint.of(at, entries.get(at).name(), url))
                                .stream())
                .sorted(Comparator.comparing(endpoint -> !promisesHandshake(endpoint)))
                .limit(Reading.MOST_ENDPOINTS)
                .toList();
    }

    private boolean promisesHandshake(Endpoint endpoint) {
        return endpoint.kind() != Endpoint.Kind.WEB
                || entries.get(endpoint.position())
                        .name()
                        .toLowerCase(Locale.ROOT)
                        .contains("x402");
    }
}
