// Loaded before a program that cannot be given a header, to add AGENT_KEY to each of its requests.
import { subscribe } from "node:diagnostics_channel";
import http from "node:http";
import { syncBuiltinESMExports } from "node:module";

const value = `Bearer ${process.env.AGENT_KEY}`;
subscribe("undici:request:create", (/** @type {any} */ { request }) => request.addHeader("x-agent-key", value));
const request = http.request;
http.request = (/** @type {any[]} */ ...given) => Reflect.apply(request, http, given).setHeader("x-agent-key", value);
syncBuiltinESMExports();
