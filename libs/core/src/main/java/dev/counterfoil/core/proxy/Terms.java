package dev.counterfoil.core.proxy;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A connection without its credential: where it leads, and the limits that are declared on it. A name in a list may
 * end in {@code *}.
 *
 * @param tools null for all, as is {@code methods}
 * @param admit the tools that need an admitted decision, each as {@code TOOL} or {@code TOOL=ARGUMENT}
 * @param mcp true if every body must be MCP, false if none is looked at, and null if those that are MCP are recognised
 * @param pay whether an x402 challenge is paid through the signer
 */
public record Terms(
        String prefix,
        List<String> agents,
        @Nullable List<String> tools,
        @Nullable List<String> methods,
        @Nullable List<String> admit,
        @Nullable Boolean mcp,
        boolean pay) {
    private static final int LONGEST_LIST = 1000;
    private static final Pattern NAME = Pattern.compile("[!-)+-~]{1,200}\\*?|\\*");

    public Terms {
        prefix = parsePrefix(Json.required(prefix, "prefix")).toString();
        agents = checked("agents", Json.required(agents, "agents")).stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        tools = tools == null ? null : checked("tools", tools);
        admit = admit == null ? null : checked("admit", admit);
        methods = methods == null
                ? null
                : checked("methods", methods).stream()
                        .map(name -> name.toUpperCase(Locale.ROOT))
                        .toList();
        if (tools != null || admit != null) {
            if (Boolean.FALSE.equals(mcp)) {
                throw new InvalidInput("tools and admit are about MCP, so this cannot be false").in("mcp");
            }
            mcp = true;
        }
    }

    /** A tool's name among those of all connections. */
    public static String namespaced(String connection, String tool) {
        return connection + "__" + tool;
    }

    public boolean serves(String agent) {
        return matches(agents, agent);
    }

    public boolean allowsMethod(String method) {
        return methods == null || matches(methods, method);
    }

    public boolean allowsTool(String connection, String tool) {
        return tools == null || matches(tools, tool) || matches(tools, namespaced(connection, tool));
    }

    /** Null if the tool needs no admitted decision. Otherwise the argument that is its target, or empty for none. */
    public @Nullable String admissionTarget(String connection, String tool) {
        for (String each : Objects.requireNonNullElse(admit, List.<String>of())) {
            String[] parts = each.split("=", 2);
            if (matches(List.of(parts[0]), tool) || matches(List.of(parts[0]), namespaced(connection, tool))) {
                return parts.length == 2 ? parts[1] : "";
            }
        }
        return null;
    }

    /** Whether the path is the prefix's own or lies below it, by whole segments. */
    public static boolean covers(String prefixPath, String path, boolean ignoringCase) {
        int length = prefixPath.length() - (prefixPath.endsWith("/") ? 1 : 0);
        return path.regionMatches(ignoringCase, 0, prefixPath, 0, length)
                && (path.length() == length || path.charAt(length) == '/');
    }

    private static boolean matches(List<String> names, String name) {
        for (String each : names) {
            if (each.endsWith("*") ? name.regionMatches(0, each, 0, each.length() - 1) : each.equals(name)) {
                return true;
            }
        }
        return false;
    }

    private static Target parsePrefix(String text) {
        try {
            Target prefix = Target.parse(text.strip());
            if (prefix.query() != null || prefix.readings().size() > 1) {
                throw new InvalidInput("a prefix has no query, no ; and no escaped slash");
            }
            return prefix;
        } catch (InvalidInput invalid) {
            throw invalid.in("prefix");
        }
    }

    private static List<String> checked(String field, List<String> names) {
        if (names.size() > LONGEST_LIST
                || !names.stream().allMatch(name -> NAME.matcher(name).matches())) {
            throw new InvalidInput("expected up to " + LONGEST_LIST + " names without spaces; a * may only end one")
                    .in(field);
        }
        return List.copyOf(names);
    }
}
