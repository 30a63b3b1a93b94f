import type { IncomingMessage, ServerResponse } from "node:http";

export interface GateAnswer {
    id: string;
    decision: "allow" | "log" | "warn" | "block";
    reasons: { code: string; level: string; detail: string }[];
}

export interface HookOptions {
    url: string;
    /** An agent key, or an operator token together with `agent`. */
    token: string;
    agent?: string;
    /** The decisions that pay. By default every one but `block`. */
    accept?: GateAnswer["decision"][];
    /** Pay when the Gate gives no answer. */
    payIfUnreachable?: boolean;
    /** Pay in an asset that the Gate cannot price. Nothing is then checked or held. */
    payIfUnpriced?: boolean;
    timeoutMs?: number;
    onAnswer?: (answer: GateAnswer) => void;
}

export interface Offer {
    network: string;
    asset: string;
    payTo: string;
    maxTimeoutSeconds: number;
    amount?: string;
    maxAmountRequired?: string;
}

export type Hook = (context: { selectedRequirements: Offer }) => Promise<void | { abort: true; reason: string }>;

/** For the official x402 client's `onBeforePaymentCreation`. */
export function gateHook(options: HookOptions): Hook;

export interface Issuer {
    /** Its `iss`. */
    name: string;
    url: string;
    token?: string;
}

export interface PassOptions {
    issuers: Issuer[];
    /** Take Passes of agents with no registration, although nobody has shown control of their wallets. */
    allowUnregistered?: boolean;
    timeoutMs?: number;
}

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: () => void) => Promise<void>;

/** Goes before the x402 middleware, which then proves that the payer is who the payment says. */
export function requirePass(options: PassOptions): Middleware;
