// The official x402 version 1 seller and facilitator. They know no local chain, so the node must answer as Base Sepolia.
import express from "express";
import { createWalletClient, getAddress, http, publicActions } from "viem";
import { baseSepolia } from "viem/chains";
import { paymentMiddleware } from "x402-express";
import { settle, verify } from "x402/facilitator";

const [port, rpc, sender, usdc, payTo] = process.argv.slice(2);
/** @type {any} */
const node = createWalletClient({
    account: getAddress(sender),
    chain: baseSepolia,
    transport: http(rpc),
    pollingInterval: 100,
}).extend(publicActions);

const app = express().use(express.json());
app.post("/facilitator/verify", async ({ body }, response) => {
    response.json(await verify(node, body.paymentPayload, body.paymentRequirements));
});
app.post("/facilitator/settle", async ({ body }, response) => {
    response.json(await settle(node, body.paymentPayload, body.paymentRequirements));
});
const asset = { address: getAddress(usdc), decimals: 6, eip712: { name: "USD Coin", version: "2" } };
app.use(
    paymentMiddleware(
        getAddress(payTo),
        { "GET /cent": { network: "base-sepolia", price: { amount: "10000", asset } } },
        { url: `http://127.0.0.1:${port}/facilitator` },
    ),
);
app.get("/cent", (_, response) => void response.json({ goods: "a forecast" }));
app.listen(Number(port), "127.0.0.1", () => console.log("listening"));
