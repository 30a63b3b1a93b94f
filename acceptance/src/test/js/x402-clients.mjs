// The official x402 client with our hook, and a seller behind our middleware. Prints what came of each attempt.
import { x402Client } from "@x402/core/client";
import { ExactEvmScheme } from "@x402/evm/exact/client";
import { wrapFetchWithPayment } from "@x402/fetch";
import express from "express";
import { SignJWT, exportJWK, generateKeyPair } from "jose";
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

seen.twoPrices = await gateHook({ url, token })({ selectedRequirements: { ...offer, asset: usdc, maxAmountRequired: "9" } });

const app = express();

// An issuer whose answer says that the Pass holds, while what it signed is wrong in one way.
const { publicKey, privateKey } = await generateKeyPair("EdDSA");
const sound = { iss: "stub", holds: true, exp: 4e9, chain: 31337, wallets: [wallets.steady], registration: { id: "1" } };
const flaws = { sound: {}, forged: {}, expired: { exp: 1 }, chain: { chain: 1 }, wallet: { wallets: [] }, failed: { holds: false }, unregistered: { registration: null } };
app.get("/issuers/:flaw/.well-known/afg-pass-keys.json", async (_, response) => {
    response.json({ keys: [{ ...(await exportJWK(publicKey)), kid: "k" }] });
});
app.get("/issuers/:flaw/api/pass", async ({ params: { flaw } }, response) => {
    const jws = await new SignJWT({ ...sound, ...flaws[/** @type {keyof typeof flaws} */ (flaw)] })
        .setProtectedHeader({ alg: "EdDSA", typ: "counterfoil-pass+jwt", kid: "k" })
        .sign(flaw === "forged" ? (await generateKeyPair("EdDSA")).privateKey : privateKey);
    response.json({ holds: true, jws });
});
app.get("/stub/:flaw", (request, response) => {
    const issuers = [{ name: "stub", url: `http://${request.headers.host}/issuers/${request.params.flaw}` }];
    return requirePass({ issuers })(request, response, () => response.end());
});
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
        btoa(JSON.stringify({ x402Version: 2, accepted: { scheme: "exact", network }, payload: { signature: "0x", authorization: { from }, ...more } }));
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
    seen.flaws = await Promise.all(Object.keys(flaws).map((flaw) => status(`stub/${flaw}`, good)));
    console.log(JSON.stringify(seen));
    server.close();
});
