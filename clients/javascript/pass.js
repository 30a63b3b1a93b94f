import { createPublicKey, verify } from "node:crypto";

const PAYMENT_HEADERS = ["payment-signature", "x-payment"];
const PASS_TYPE = "counterfoil-pass+jwt";
/** Version 1 of x402 names its chains. @type {Record<string, number>} */
const NAMED_CHAINS = { ethereum: 1, monad: 143, base: 8453, "base-sepolia": 84532 };

/** @typedef {{wallet: string, chain: number}} Payer */

/**
 * @param {import("./index.js").PassOptions} options
 * @returns {import("./index.js").Middleware}
 */
export function requirePass(options) {
    if (!options.issuers?.length) {
        throw new TypeError("requirePass needs at least one trusted issuer");
    }
    return async (request, response, next) => {
        const payments = PAYMENT_HEADERS.flatMap((name) => request.headers[name] ?? []);
        // With no payment, the x402 middleware answers with its challenge.
        if (payments.length === 0) {
            return next();
        }
        const payer = payments.length === 1 ? payerOf(payments[0]) : undefined;
        const found = payer ? await Promise.allSettled(options.issuers.map((each) => holds(each, payer, options))) : [];
        if (found.some((each) => each.status === "fulfilled" && each.value)) {
            return next();
        }
        const unknown = found.some((each) => each.status === "rejected");
        response.writeHead(unknown ? 503 : 403, { "content-type": "application/json" }).end(
            JSON.stringify({
                error: unknown ? "the payer's Pass could not be checked; try again" : "the paying wallet holds no live Pass",
            }),
        );
    };
}

/**
 * Undefined unless the payment names one payer on one chain, so that the seller cannot settle another than we checked.
 * @param {string} header
 * @returns {Payer | undefined}
 */
function payerOf(header) {
    try {
        const { x402Version, scheme, network, accepted, payload } = decode(header);
        const terms = payload.authorization ?? payload.permit2Authorization;
        const named = x402Version === 1 ? network : accepted.network;
        const chain = Number(/^eip155:(\d+)$/.exec(named)?.[1] ?? NAMED_CHAINS[named]);
        const schemes = [scheme, accepted?.scheme].filter(Boolean);
        const plain =
            Object.keys(payload).length === 2 &&
            payload.signature &&
            schemes.length > 0 &&
            schemes.every((each) => each === "exact" || each === "upto") &&
            (!network || !accepted || network === accepted.network);
        return plain && chain && /^0x[0-9a-f]{40}$/i.test(terms.from) ? { wallet: terms.from.toLowerCase(), chain } : undefined;
    } catch {
        return undefined;
    }
}

/**
 * The issuer is asked each time, so a revocation counts at once. Rejects if it does not answer.
 * @param {import("./index.js").Issuer} issuer
 * @param {Payer} payer
 * @param {import("./index.js").PassOptions} options
 */
async function holds(issuer, payer, { allowUnregistered = false, timeoutMs = 5000 }) {
    const get = async (/** @type {string} */ path) => {
        const response = await fetch(issuer.url.replace(/\/+$/, "") + path, {
            headers: issuer.token ? { authorization: `Bearer ${issuer.token}` } : {},
            redirect: "error",
            signal: AbortSignal.timeout(timeoutMs),
        });
        if (![200, 400, 404, 409].includes(response.status)) {
            throw new Error(`HTTP ${response.status}`);
        }
        return response.json();
    };
    const [answer, { keys }] = await Promise.all([
        get(`/api/pass?agent=${payer.wallet}&chain=${payer.chain}`),
        get("/.well-known/afg-pass-keys.json"),
    ]);
    if (!answer.jws || answer.holds !== true || answer.revoked) {
        return false;
    }
    const [head, body, signature] = answer.jws.split(".");
    const { alg, typ, kid } = decode(head);
    const key = keys.find((/** @type {{kid: string}} */ each) => each.kid === kid);
    const pass = decode(body);
    return (
        alg === "EdDSA" &&
        typ === PASS_TYPE &&
        key?.crv === "Ed25519" &&
        verify(null, Buffer.from(`${head}.${body}`), createPublicKey({ key, format: "jwk" }), Buffer.from(signature, "base64url")) &&
        pass.iss === issuer.name &&
        pass.holds === true &&
        pass.exp > Date.now() / 1000 &&
        pass.chain === payer.chain &&
        pass.wallets.includes(payer.wallet) &&
        (allowUnregistered || Boolean(pass.registration))
    );
}

/** @param {string} base64 */
function decode(base64) {
    return JSON.parse(Buffer.from(base64, "base64").toString());
}
