// The official x402 client with our hook, and a seller behind our middleware. Prints what came of each attempt.
import { x402Client } from "@x402/core/client";
import { ExactEvmScheme } from "@x402/evm/exact/client";
import { wrapFetchWithPayment } from "@x402/fetch";
import express from "express";
import { privateKeyToAccount } from "viem/accounts";
import { gateHook, requirePass } from "../../../../clients/javascript/index.js";

const { url, token, key, known, lookAlike, usdc, nobody, wallets } = JSON.parse(process.argv[2]);
/** @type {Record<string, unknown>} */
const seen = {};

/** @param {string} seller @param {Partial<import("../../../../clients/javascript/index.js").HookOptions>} options */
async function buy(seller, options = {}) {
    const client = x402Client.fromConfig({
        schemes: [{ network: "eip155:31337", client: new ExactEvmScheme(privateKeyToAccount(key)) }],
        spendControls: { allowedAssets: [{ network: "eip155:31337", asset: usdc }] },
    });
    client.onBeforePaymentCreation(gateHook({ url, token, ...options }));
    return wrapFetchWithPayment(fetch, client)(`${seller}/cent`).then((answer) => answer.status, String);
}
seen.known = await buy(known);
seen.lookAlike = await buy(lookAlike);
seen.down = await buy(known, { url: nobody });
seen.downButWaived = await buy(known, { url: nobody, payIfUnreachable: true });
const offer = { network: "eip155:31337", asset: wallets.steady, payTo: usdc, amount: "1", maxTimeoutSeconds: 60 };
seen.unpriced = await gateHook({ url, token, payIfUnreachable: true })({ selectedRequirements: offer });
seen.unpricedButWaived = (await gateHook({ url, token, payIfUnpriced: true })({ selectedRequirements: offer })) ?? "pays";

const app = express();
for (const [path, issuer] of Object.entries({
    trusted: { name: "counterfoil-demo", url },
    another: { name: "another", url },
    down: { name: "counterfoil-demo", url: nobody },
})) {
    app.get(`/${path}`, requirePass({ issuers: [issuer] }), (_, response) => void response.end());
}
const server = app.listen(0, "127.0.0.1", async () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    const payment = (/** @type {string} */ from, network = "eip155:31337", more = {}) =>
        btoa(JSON.stringify({ x402Version: 2, accepted: { network }, payload: { authorization: { from }, ...more } }));
    const status = async (/** @type {string} */ path, /** @type {Record<string, string>} */ headers) =>
        (await fetch(`http://127.0.0.1:${port}/${path}`, { headers })).status;
    const good = { "payment-signature": payment(wallets.steady) };
    seen.passes = {
        unpaid: await status("trusted", {}),
        holds: await status("trusted", good),
        fails: await status("trusted", { "payment-signature": payment(wallets.drained) }),
        unknown: await status("trusted", { "payment-signature": payment(usdc) }),
        otherChain: await status("trusted", { "payment-signature": payment(wallets.steady, "eip155:1") }),
        twoHeaders: await status("trusted", { ...good, "x-payment": payment(wallets.drained) }),
        twoPayers: await status("trusted", {
            "payment-signature": payment(wallets.steady, undefined, { permit2Authorization: { from: wallets.drained } }),
        }),
        otherIssuer: await status("another", good),
        issuerDown: await status("down", good),
    };
    console.log(JSON.stringify(seen));
    server.close();
});
