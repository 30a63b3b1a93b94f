package dev.counterfoil.portal.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.core.MultivaluedHashMap;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a visitor typed, in a form or in the query. */
public record Form(HttpServerRequest request, MultivaluedMap<String, String> posted) {
    public Form(HttpServerRequest request) {
        this(request, new MultivaluedHashMap<>());
    }

    /** Empty if it is absent. */
    public String text(String name) {
        return Objects.requireNonNullElse(posted.getFirst(name), request.getParam(name, ""))
                .strip();
    }

    /** Null if it is blank, so that it is left out of a request. */
    public @Nullable String optional(String name) {
        return text(name).isEmpty() ? null : text(name);
    }

    /** Separated by commas or spaces. Null if there are none. */
    public @Nullable List<String> list(String name) {
        return optional(name) == null
                ? null
                : Stream.of(text(name).split("[,\\s]+"))
                        .filter(each -> !each.isEmpty())
                        .toList();
    }

    /** The button that was pressed; empty for a link, whose query anyone may have written. */
    public String pressed() {
        return Objects.requireNonNullElse(posted.getFirst("do"), "");
    }

    public boolean has(String name) {
        return optional(name) != null;
    }

    /** These fields as an object, without the blank ones. */
    public ObjectNode fields(String... names) {
        ObjectNode fields = Json.MAPPER.createObjectNode();
        Stream.of(names).filter(this::has).forEach(name -> fields.put(name, text(name)));
        return fields;
    }
}
