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
    const inherited = reachable
        .map((value) => value?.prototype)
        .filter((prototype) => prototype === Error.prototype || prototype instanceof Error);
    const values = [Object.prototype, ...inherited].flatMap((prototype) => OVERRIDABLE.map((key) => prototype[key]));
    [Object.prototype, ...inherited].forEach(allowOverrides);
    for (const name of Reflect.ownKeys(world).filter((key) => typeof key === "string" && !KEPT.includes(key))) {
        delete world[name];
    }
    freezeAll([...reachable, ...values]);
}

/** The answer that stands whatever the rule under way says, because of what it has looked at. */
let overruled = "";

/** @param {any} ctx Its `query` and `arguments` are not known, as in a list of tools or a recorded call. */
function withUnknowns(ctx) {
    const guess = () => {
        overruled = '["depends"]';
        throw new Error("not known");
    };
    if (ctx.tool_name) {
        ctx.arguments = new Proxy({}, { get: guess, has: guess, ownKeys: guess, getOwnPropertyDescriptor: guess });
    }
    if (ctx.query !== "") {
        Object.defineProperty(ctx, "query", { get: guess, enumerable: true });
    }
}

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
        const absent = typeof key === "string" && !(key in object);
        if (absent && Object.keys(object).some((own) => own.toUpperCase() === key.toUpperCase())) {
            overruled = reply("deny", "an argument that this rule reads is spelt in another case");
        }
        return key in object;
    };
    return new Proxy(value, { has, get: (object, key) => (has(object, key) ? watched(object[key]) : undefined) });
}

/** @type {Function[]} */
const scripts = [];

const ALLOW = '["allow"]';

/** @type {(result: string, reason: string) => string} */
const reply = (result, reason) => JSON.stringify([result, reason.slice(0, 400)]);

/** @param {string} script One that does not compile throws the same error at each call. */
function compile(script) {
    try {
        return new Function(`"use strict"; ${script}\n;return typeof rule === "function" && rule;`);
    } catch (error) {
        return () => {
            throw error;
        };
    }
}

/**
 * @param {{id: number, script?: string, partial?: boolean, ctx?: any}} question A script comes with the first question
 *     that needs it. With no context, the rule is only loaded.
 * @returns {string}
 */
function judge({ id, script, partial, ctx }) {
    if (script !== undefined) {
        scripts[id] = compile(script);
    }
    const load = scripts[id];
    const rule = load();
    if (!rule || !ctx) {
        return rule ? ALLOW : reply("error", "the script has no function rule(ctx)");
    } else if (partial) {
        withUnknowns(ctx);
    } else if (ctx.tool_name) {
        ctx.arguments = watched(ctx.arguments);
    }
    const said = rule(ctx);
    const action = said?.action;
    if (action === "allow") {
        return ALLOW;
    } else if (action !== "deny") {
        return reply("error", 'it returned neither {action: "allow"} nor {action: "deny", reason}');
    }
    const reason = said.reason;
    return reply("deny", typeof reason === "string" ? reason : "the rule gave no reason");
}

/** @param {unknown} thrown */
function describe(thrown) {
    try {
        return `it threw ${thrown}`;
    } catch {
        return "it threw";
    }
}

/** Every instruction here is paid for by every call. */
function serve() {
    const parse = JSON.parse;
    for (let answer = ALLOW; ; ) {
        const question = parse(host("host", "next", answer));
        try {
            answer = judge(question);
        } catch (thrown) {
            answer = reply("error", describe(thrown));
        }
        if (overruled) {
            answer = overruled;
            overruled = "";
        }
    }
}

lockDown();
serve();
