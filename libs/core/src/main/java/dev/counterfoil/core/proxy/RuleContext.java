package dev.counterfoil.core.proxy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Objects;

/**
 * A rule's {@code ctx}. What does not apply is empty, never missing, so that a rule about tools does not throw on a
 * plain request.
 *
 * @param kind {@code tool} for an MCP tool call, else {@code http}
 * @param host with its port, unless that is the scheme's own
 * @param agentId the agent's enrolled name
 */
public record RuleContext(
        String kind,
        String host,
        String method,
        String path,
        String query,
        String agentId,
        String connectionName,
        String toolName,
        String toolOriginalName,
        JsonNode arguments) {
    public static final String HTTP = "http";
    public static final String TOOL = "tool";

    /** A sample may leave anything out. What follows from the rest is filled in. */
    public RuleContext {
        connectionName = Objects.requireNonNullElse(connectionName, "");
        String prefix = Terms.namespaced(connectionName, "");
        String given = Objects.requireNonNullElse(toolName, "");
        toolOriginalName = Objects.requireNonNullElse(
                toolOriginalName, given.startsWith(prefix) ? given.substring(prefix.length()) : given);
        toolName = given.isEmpty() && !toolOriginalName.isEmpty() ? prefix + toolOriginalName : given;
        kind = Objects.requireNonNullElse(kind, toolName.isEmpty() ? HTTP : TOOL);
        host = Objects.requireNonNullElse(host, "");
        method = Objects.requireNonNullElse(method, toolName.isEmpty() ? "GET" : "POST");
        path = Objects.requireNonNullElse(path, "/");
        query = Objects.requireNonNullElse(query, "");
        agentId = Objects.requireNonNullElse(agentId, "");
        arguments = arguments == null || arguments.isNull() ? Message.JSON.createObjectNode() : arguments;
    }

    public static RuleContext of(String method, Target target, String agent, String connection) {
        return new RuleContext(
                HTTP,
                target.origin().authority(),
                method,
                target.path(),
                Objects.requireNonNullElse(target.query(), ""),
                agent,
                connection,
                "",
                "",
                Message.JSON.createObjectNode());
    }

    public RuleContext calling(String tool, JsonNode given) {
        return new RuleContext(TOOL, host, method, path, query, agentId, connectionName, "", tool, given);
    }

    public RuleContext read(String asKind, String asPath) {
        return asKind.equals(kind) && asPath.equals(path)
                ? this
                : new RuleContext(
                        asKind,
                        host,
                        method,
                        asPath,
                        query,
                        agentId,
                        connectionName,
                        toolName,
                        toolOriginalName,
                        arguments);
    }
}
