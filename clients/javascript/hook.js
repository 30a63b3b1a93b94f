/** The signature is made a moment after the check, and its hold must outlast it. */
const MARGIN_SECONDS = 30;

/**
 * @param {import("./index.js").HookOptions} options
 * @returns {import("./index.js").Hook}
 */
export function gateHook(options) {
    const { url, token, agent, accept = ["allow", "log", "warn"], timeoutMs = 15_000 } = options;
    if (!url || !token) {
        throw new TypeError("gateHook needs a url and a token");
    }
    const endpoint = new URL(`${url.replace(/\/+$/, "")}/api/gate/check`);
    const unless = (/** @type {boolean | undefined} */ pay, /** @type {string} */ reason) =>
        pay ? undefined : { abort: /** @type {const} */ (true), reason: `Counterfoil: ${reason}` };

    return async ({ selectedRequirements: offer }) => {
        const body = JSON.stringify({
            agent,
            chain: offer.network,
            payee: offer.payTo,
            asset: offer.asset,
            amount: offer.amount ?? offer.maxAmountRequired,
            valid_before: Math.ceil(Date.now() / 1000) + offer.maxTimeoutSeconds + MARGIN_SECONDS,
        });
        // A seller must not make the Gate seem down by what it writes, or have one price checked and another signed.
        const twoPrices = new Set([offer.amount, offer.maxAmountRequired].filter((each) => each !== undefined)).size > 1;
        if (body.length > 4096 || twoPrices) {
            return unless(false, "the offer is malformed");
        }
        let status;
        /** @type {import("./index.js").GateAnswer & {code?: string, detail?: string}} */
        let answer;
        try {
            const response = await fetch(endpoint, {
                method: "POST",
                headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
                body,
                redirect: "error",
                signal: AbortSignal.timeout(timeoutMs),
            });
            status = response.status;
            answer = await response.json();
        } catch {
            return unless(options.payIfUnreachable && (status === undefined || status >= 502), "the Gate did not answer");
        }
        if (status !== 200) {
            const waived = status >= 502 ? options.payIfUnreachable : answer.code === "unsupported_asset" && options.payIfUnpriced;
            return unless(waived, answer.detail ?? `the Gate answered HTTP ${status}`);
        }
        options.onAnswer?.(answer);
        const reasons = answer.reasons.map((reason) => reason.detail).join("; ");
        return unless(accept.includes(answer.decision), `${answer.decision}: ${reasons}`);
    };
}
