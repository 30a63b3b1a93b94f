// A server of the stateless MCP revision, made with the official SDK, with some of the conformance suite's tools.
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";

function newServer() {
    const server = new McpServer({ name: "test", version: "1" });
    server.registerTool("test_simple_text", { description: "Text" }, () => ({ content: [{ type: "text", text: "Some text." }] }));
    server.registerTool("test_error_handling", { description: "An error" }, () => ({
        isError: true,
        content: [{ type: "text", text: "It failed." }],
    }));
    server.registerTool("test_tool_with_progress", { description: "Progress" }, async ({ mcpReq }) => {
        for (const progress of [0, 50, 100]) {
            const progressToken = mcpReq._meta?.progressToken ?? 0;
            await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } });
        }
        return { content: [{ type: "text", text: "Done." }] };
    });
    return server;
}

createServer(toNodeHandler(createMcpHandler(newServer))).listen(Number(process.env.PORT), "127.0.0.1", () => console.error("listening"));
