// Loaded before a server that would listen on every address, to keep it on loopback.
import { Server } from "node:net";

const listen = Server.prototype.listen;
Server.prototype.listen = /** @this {Server} */ function (/** @type {any[]} */ ...[port, ...rest]) {
    return Reflect.apply(listen, this, [Number(port), "127.0.0.1", ...rest]);
};
