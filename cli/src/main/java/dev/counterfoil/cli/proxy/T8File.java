package dev.counterfoil.cli.proxy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.core.canary.Secrets;
import dev.counterfoil.core.proxy.Terms;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The routes and rules of a {@code t8engine.toml}, by the names that they get here. */
record T8File(Map<String, ObjectNode> connections, Map<String, ObjectNode> rules) {
    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(auth|key|token|secret|cookie|pass|sig).*");

    record Document(@Nullable List<Route> routes, @Nullable List<Script> rules) {}

    record Route(String prefix, @Nullable Map<String, String> headers) {
        Route {
            Json.required(prefix, "prefix");
        }
    }

    record Script(String id, String script) {
        Script {
            Json.required(id, "id");
            Json.required(script, "script");
        }
    }

    static T8File parse(String toml, List<String> agents) {
        Document document = Json.read(tree(toml), Document.class);
        var file = new T8File(new LinkedHashMap<>(), new LinkedHashMap<>());
        var secrets = new HashSet<String>();
        for (Route route : Objects.requireNonNullElse(document.routes, List.<Route>of())) {
            var terms = new Terms(Variables.expand(route.prefix), agents, null, null, null, null, false);
            ObjectNode wanted = Api.object().put("prefix", terms.prefix()).putPOJO("agents", agents);
            wanted.putObject("headers");
            Objects.requireNonNullElse(route.headers, Map.<String, String>of()).forEach((name, value) -> {
                boolean secret = !Variables.in(value).isEmpty()
                        || SECRET_NAME.matcher(name).matches()
                        || Secrets.in(value).isPresent();
                wanted.withObjectProperty(secret ? "headers" : "plain_headers").put(name, Variables.expand(value));
                secrets.addAll(Variables.in(value));
            });
            add(file.connections, terms.prefix().replaceFirst("^https?://", ""), wanted);
        }
        for (Script rule : Objects.requireNonNullElse(document.rules, List.<Script>of())) {
            if (!Collections.disjoint(secrets, Variables.in(rule.script))) {
                throw new InvalidInput("rule " + Json.quotable(rule.id)
                        + " names a credential's variable, and a script is stored in clear");
            }
            add(file.rules, rule.id, Api.object().put("script", Variables.expand(rule.script)));
        }
        if (file.connections.isEmpty() && file.rules.isEmpty()) {
            throw new InvalidInput("it has no [[routes]] and no [[rules]]");
        }
        return file;
    }

    /** The parser's own complaint may quote a credential. */
    private static JsonNode tree(String toml) {
        try {
            return new TomlMapper().readTree(toml);
        } catch (JsonProcessingException malformed) {
            var at = malformed.getLocation();
            throw new InvalidInput("it is not valid TOML"
                    + (at == null ? "" : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr())));
        }
    }

    private static void add(Map<String, ObjectNode> all, String from, ObjectNode setting) {
        String words =
                from.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]+", "-").replaceAll("^-|-$", "");
        String whole = words.matches("[a-z].*") ? words : "t8-" + words;
        String name = whole.substring(0, Math.min(whole.length(), 63));
        if (all.put(name, setting) != null) {
            throw new InvalidInput("two routes or rules would both be named " + name);
        }
    }
}
