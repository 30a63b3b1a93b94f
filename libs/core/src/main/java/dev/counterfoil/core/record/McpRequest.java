package dev.counterfoil.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** The two ways to greet an MCP server. Neither calls a tool. */
public record McpRequest(Map<String, String> headers, String json) {
    static final int ID = 1;

    private static final String ACCEPT = "application/json, text/event-stream";

    /** Up to revision 2025-11-25. A server of an older one answers with its own. */
    public static final McpRequest INITIALIZE = new McpRequest(Map.of("accept", ACCEPT), """
            {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
            "capabilities":{},"clientInfo":{"name":"counterfoil","version":"1"}}}""");

    /** From revision 2026-07-28, which has no {@code initialize}. */
    public static final McpRequest DISCOVER = new McpRequest(
            Map.of(
                    "accept", ACCEPT,
                    "mcp-protocol-version", "2026-07-28",
                    "mcp-method", "server/discover"),
            """
            {"jsonrpc":"2.0","id":1,"method":"server/discover","params":{"_meta":{\
            "io.modelcontextprotocol/protocolVersion":"2026-07-28",\
            "io.modelcontextprotocol/clientInfo":{"name":"counterfoil","version":"1"},\
            "io.modelcontextprotocol/clientCapabilities":{}}}}""");

    /** Whether a stream of events has brought a response, since a server need not close it then. */
    public static boolean isAnswered(byte[] bodySoFar) {
        String text = new String(bodySoFar, UTF_8);
        return (text.endsWith("\n\n") || text.endsWith("\r\n\r\n"))
                && text.contains("data:")
                && (text.contains("\"result\"") || text.contains("\"error\""));
    }

    public byte[] body() {
        return json.getBytes(UTF_8);
    }
}
