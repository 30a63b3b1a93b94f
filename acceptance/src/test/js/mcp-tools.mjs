// Calls tools with the official SDK, which holds each result to its output schema. Takes a URL, a token and a JSON list
// of [tool, arguments], in which "$id" stands for the id in the result before. Prints all that it saw.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, token, calls] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
const { tools } = await client.listTools();
/** @type {any[]} */
const results = [];
for (const [name, given] of JSON.parse(calls)) {
    const filled = JSON.stringify(given).replace("$id", results.at(-1)?.structuredContent?.id);
    results.push(await client.callTool({ name, arguments: JSON.parse(filled) }));
}
console.log(JSON.stringify({ instructions: client.getInstructions(), tools, results }));
await client.close();
