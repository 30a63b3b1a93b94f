// The official x402 version 2 seller and facilitator. /once/lose makes the next settlement go unanswered after it is
// broadcast, and /once/stall leaves it waiting.
import { x402Facilitator } from "@x402/core/facilitator";
import { HTTPFacilitatorClient } from "@x402/core/server";
import { toFacilitatorEvmSigner } from "@x402/evm";
import { ExactEvmScheme as Settling } from "@x402/evm/exact/facilitator";
import { ExactEvmScheme as Pricing } from "@x402/evm/exact/server";
import { paymentMiddleware, x402ResourceServer } from "@x402/express";
import express from "express";
import { createWalletClient, getAddress, http, publicActions } from "viem";
import { anvil } from "viem/chains";

const [port, rpc, sender, usdc, payTo] = process.argv.slice(2);
const network = "eip155:31337";
const address = getAddress(sender);
const node = createWalletClient({ account: address, chain: anvil, transport: http(rpc), pollingInterval: 100 }).extend(
    publicActions,
);

/** One account sends every settlement, so they take turns for its nonce. @type {Promise<unknown>} */
let turn = Promise.resolve();
const signer = toFacilitatorEvmSigner({
    .../** @type {any} */ (node),
    address,
    writeContract: (/** @type {any} */ call) => (turn = turn.catch(() => {}).then(() => node.writeContract(call))),
});
const facilitator = new x402Facilitator().register(network, new Settling(signer));

let fault = "";
const app = express().use(express.json());
app.post("/once/:fault", (request, response) => {
    fault = request.params.fault;
    response.json({});
});
app.get("/facilitator/supported", (_, response) => void response.json(facilitator.getSupported()));
app.post("/facilitator/verify", async ({ body }, response) => {
    response.json(await facilitator.verify(body.paymentPayload, body.paymentRequirements));
});
app.post("/facilitator/settle", async ({ body }, response) => {
    const planned = fault;
    fault = "";
    const receipt = await facilitator.settle(body.paymentPayload, body.paymentRequirements);
    if (planned === "lose") {
        response.status(504).end();
    } else if (planned !== "stall") {
        response.json(receipt);
    }
});

app.listen(Number(port), "127.0.0.1", () => {
    const seller = new x402ResourceServer(new HTTPFacilitatorClient({ url: `http://127.0.0.1:${port}/facilitator` }));
    const costing = (/** @type {string} */ amount) => ({
        accepts: {
            scheme: "exact",
            network: /** @type {const} */ ("eip155:31337"),
            payTo,
            price: { amount, asset: usdc, extra: { name: "USD Coin", version: "2" } },
        },
    });
    const routes = { "GET /cent": costing("10000"), "POST /cent": costing("10000") };
    app.use(paymentMiddleware(routes, seller.register(network, new Pricing())));
    app.all("/cent", (request, response) => void response.json({ goods: request.body ?? "a forecast" }));
    console.log("listening");
});
