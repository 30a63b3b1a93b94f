// Runs one operator's rules, one call after another, inside one engine.
//
// No call may leave anything for a later one. So every object that a rule can reach is frozen first, whatever keeps
// state outside an object is removed, and a rule's script is run afresh for each call.

/** @type {any} */
const world = globalThis;

/** @type {(module: string, name: string, argumentsJson: string) => string} */
const host = world.java_invoke;

const KEPT = `globalThis undefined NaN Infinity Object Function Array String Number Boolean Symbol BigInt Math JSON Date
    RegExp Map Set WeakMap WeakSet Reflect Proxy Iterator Error EvalError RangeError ReferenceError SyntaxError TypeError
    URIError ArrayBuffer DataView Uint8Array parseInt parseFloat isNaN isFinite encodeURI encodeURIComponent decodeURI
    decodeURIComponent console`.split(/\s+/);

/** A frozen prototype would forbid `this.name = ...` on whatever inherits from it, so these become accessors. */
const OVERRIDABLE = ["name", "message", "toString", "valueOf", "constructor"];

/** @param {any} prototype */
function allowOverrides(prototype) {
    for (const key of OVERRIDABLE.filter((name) => Object.hasOwn(prototype, name))) {
        const inherited = prototype[key];
        Object.defineProperty(prototype, key, {
            get: () => inherited,
            set(value) {
                Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
            },
        });
    }
}

/** @param {any[]} roots */
function freezeAll(roots) {
    const found = new Set(roots);
    for (const value of found) {
        if (Object(value) === value) {
            Object.freeze(value);
            found.add(Object.getPrototypeOf(value));
            for (const key of Reflect.ownKeys(value)) {
                const property = Reflect.getOwnPropertyDescriptor(value, key);
                found.add(property?.value).add(property?.get).add(property?.set);
            }
        }
    }
}

function lockDown() {
    const quiet = () => {};
    world.console = { log: quiet, info: quiet, warn: quiet, error: quiet, debug: quiet };
    Reflect.deleteProperty(Math, "random");
    Reflect.deleteProperty(Error, "prepareStackTrace");
    Reflect.deleteProperty(Error, "stackTraceLimit");
    // Syntax and thrown errors lead to objects that no name does, or that only a name about to be removed does.
    const iterator = [0].values();
    const reachable = [
        ...Reflect.ownKeys(world).map((name) => world[name]),
        function* () {},
        async function () {},
        async function* () {},
        iterator,
        world.Iterator?.from({ next: quiet }),
        world.Iterator?.from(iterator).drop(0),
        world.Iterator?.concat?.(),
        ""[Symbol.iterator](),
        "".matchAll(/x/g),
        new Map().keys(),
        new Set().keys(),
    ];
    const inherited = reachable.flatMap((value) => (value?.prototype === Error.prototype || value?.prototype instanceof Error ? [value.prototype] : []));
    const values = [Object.prototype, ...inherited].flatMap((prototype) => OVERRIDABLE.map((key) => prototype[key]));
    [Object.prototype, ...inherited].forEach(allowOverrides);
    for (const name of Reflect.ownKeys(world).filter((key) => typeof key === "string" && !KEPT.includes(key))) {
        delete world[name];
    }
    freezeAll([...reachable, ...values]);
}

/** Whether the rule under way has looked at something that its context does not know. */
let guessed = false;

/** @param {any} ctx Its `query` and `arguments` are not known, as in a list of tools or a recorded call. */
function withUnknowns(ctx) {
    const guess = () => {
        guessed = true;
        throw new Error("not known");
    };
    if (ctx.tool_name) {
        ctx.arguments = new Proxy({}, { get: guess, has: guess, ownKeys: guess, getOwnPropertyDescriptor: guess });
    }
    return ctx.query === "" ? ctx : Object.defineProperty(ctx, "query", { get: guess, enumerable: true });
}

/** Whether the rule under way has missed an argument that is there in another case. */
let misled = false;

/**
 * Some servers match keys in any case, so `Amount` must not pass as an `amount` that is absent.
 *
 * @param {any} value
 * @returns {any}
 */
function watched(value) {
    if (typeof value !== "object" || value === null) {
        return value;
    }
    /** @type {(object: any, key: string | symbol) => boolean} */
    const has = (object, key) => {
        if (typeof key === "string" && !(key in object)) {
            misled ||= Object.keys(object).some((own) => own.toUpperCase() === key.toUpperCase());
        }
        return key in object;
    };
    return new Proxy(value, { has, get: (object, key) => (has(object, key) ? watched(object[key]) : undefined) });
}

/** @type {Map<number, Function>} */
const scripts = new Map();

/**
 * @param {number} id
 * @param {string | null} script Sent with the first call that needs it.
 * @param {any} ctx Null only to load the rule.
 * @returns {[string, string?]}
 */
function judge(id, script, ctx) {
    if (script !== null) {
        scripts.set(id, new Function(`"use strict"; ${script}\n;return typeof rule === "function" ? rule : null;`));
    }
    const rule = scripts.get(id)?.();
    if (!rule) {
        return ["error", "the script has no function rule(ctx)"];
    } else if (ctx === null) {
        return ["allow"];
    }
    const { action, reason } = rule(ctx) ?? {};
    if (action === "allow") {
        return ["allow"];
    }
    return action === "deny"
        ? ["deny", typeof reason === "string" ? reason.slice(0, 400) : "the rule gave no reason"]
        : ["error", 'it returned neither {action: "allow"} nor {action: "deny", reason}'];
}

/** @param {unknown} thrown */
function describe(thrown) {
    try {
        return `it threw ${thrown}`.slice(0, 400);
    } catch {
        return "it threw";
    }
}

lockDown();
/** @type {[string, string?]} */
let result = ["allow"];
for (;;) {
    const reply = result[0] === "allow" ? '["allow"]' : JSON.stringify(result);
    const [id, script, partial, ctx] = JSON.parse(host("host", "next", reply));
    guessed = misled = false;
    if (!partial && ctx?.tool_name) {
        ctx.arguments = watched(ctx.arguments);
    }
    try {
        result = judge(id, script, partial ? withUnknowns(ctx) : ctx);
    } catch (thrown) {
        result = ["error", describe(thrown)];
    }
    if (guessed || misled) {
        result = guessed ? ["depends"] : ["deny", "an argument that this rule reads is spelt in another case"];
    }
}
