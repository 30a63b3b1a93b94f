// Uses an MCP server with the official SDK, and prints what it saw.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [url, key] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
let asked = 0;
client.setRequestHandler(ElicitRequestSchema, () => {
    asked++;
    return { action: "decline" };
});
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${key}` } } }));

const denied = await client.callTool({ name: "get-env", arguments: {} }).catch(String);
const echoed = await client.callTool({ name: "echo", arguments: { message: "hello" } });
let progress = 0;
await client.callTool({ name: "trigger-long-running-operation", arguments: { duration: 0.3, steps: 3 } }, undefined, {
    onprogress: () => progress++,
});
await client.callTool({ name: "trigger-elicitation-request", arguments: {} });
const tools = (await client.listTools()).tools.map((tool) => tool.name);
await client.close();
console.log(JSON.stringify({ tools, echoed, denied, progress, asked }));
