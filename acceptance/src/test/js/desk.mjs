// An operator's first visit, in Chromium. Takes the browser's path, demo.json and a folder for pictures of each page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { chromium } from "playwright-core";

const [executablePath, demoFile, pictures] = process.argv.slice(2);
const demo = JSON.parse(readFileSync(demoFile, "utf8"));
const browser = await chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
const page = await browser.newPage({ baseURL: demo.url });
/** @type {string[]} */
const violations = [];
page.on("console", (message) => message.text().includes("Content Security Policy") && violations.push(message.text()));

/** @param {string} name @param {Record<string, string>} fields */
async function submit(name, fields = {}) {
    for (const [field, value] of Object.entries(fields)) {
        await page.locator(`main [name=${field}]:visible`).last().fill(value);
    }
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name, exact: true }).first().press("Enter")]);
}

/** @param {RegExp} pattern */
async function sees(pattern) {
    assert.match(await page.locator("main").innerText(), pattern);
}

/** At both widths, the phone's in the dark. Nothing may stick out sideways. @param {string} name */
async function look(name) {
    for (const width of [375, 1100]) {
        await page.setViewportSize({ width, height: 700 });
        await page.emulateMedia({ colorScheme: width < 500 ? "dark" : "light" });
        await page.screenshot({ path: `${pictures}/${name}-${width}.png`, fullPage: true });
        assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `${name} at ${width}`);
    }
}

/** @param {string} path @param {string} token @param {unknown} [body] */
async function api(path, token, body) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(path.startsWith("/") ? demo.url + path : path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    return response.json();
}

await page.goto("/desk");
await submit("Sign in", { token: "wrong" });
await sees(/unknown or was revoked/);
await look("sign-in");
await submit("Sign in", { token: demo.other_operator_token });
assert.equal(await page.evaluate(() => document.cookie), "");

await submit("Enrol", { name: "clerk", wallets: demo.agents.drained.wallet });
const key = await page.locator("#secret").innerText();
await look("desk-agents");
while (!(await api("/api/agents/clerk", key)).backfilled) {
    await page.waitForTimeout(200);
}
await page.getByRole("link", { name: "clerk" }).click();
await page.getByRole("link", { name: "Set its budget" }).click();
await submit("Backtest", { budget: "5", constraints: "[{" });
await sees(/constraints: not valid JSON/);
await submit("Backtest", { constraints: '[{"type": "payment.amount_range", "max_usd": "1", "on_fail": "warn"}]' });
await sees(/Of \d+ past payments .* blocked [1-9]/);
assert.equal((await api("/api/gate/policies/clerk", demo.other_operator_token)).code, "not_found");
await look("desk-policies");
await submit("Save");

assert.equal((await api("/api/gate/check", key, { payee: demo.payees.known, amount_usd: "6" })).decision, "block");
await page.goto("/desk/decisions?still=yes");
await sees(/\$5.00 left[^]*\$6.00 by clerk[^]*block[^]*budget exceeded/);
await look("desk-decisions");
await page.getByRole("link", { name: "Receipt" }).first().click();
await sees(/its proof holds[^]*budget_exceeded/);
const [, entry, entries] = /entry (\d+) of (\d+)/.exec(await page.locator("main").innerText()) ?? [];
assert.ok(Number(entry) < Number(entries));
await look("receipt");
const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "download the proof" }).click()]);
await download.saveAs(`${pictures}/proof`);

await page.goto("/desk/payments");
await submit("Give it a wallet", { agent: "clerk" });
const transfer = { to: demo.payees.known, amount: "2.00", token: "USDC" };
while ((await api(`${demo.signer_url}/api/pay/transfer`, key, transfer)).code !== "awaiting_approval") {
    await page.waitForTimeout(200);
}
await page.reload();
await look("desk-payments");
await submit("Approve");
await sees(/\$2.00 by clerk[^]*approved/);

await page.goto("/desk/alerts");
await submit("Save", { name: "ops", to: "http://127.0.0.1:9/alerts" });
assert.match(await page.locator("#secret").innerText(), /^whsec_/);
await page.goto("/desk/canaries");
const secret = "0x" + "4c".repeat(32);
await submit("Register", { label: "in the notes", part: secret });
await sees(/Not done/);
assert.ok(!(await page.content()).includes(secret));
await submit("Register", { label: "in the notes", part: "0x" + "5b71".repeat(10), pause_agent: "clerk" });
await submit("Test");
await sees(/in the notes: This is a test/);
await look("desk-canaries");

await page.goto("/desk/proxy");
await page.getByText("Add or change a connection").click();
await submit("Save the connection", { name: "shop", agents: "clerk", prefix: demo.shop_url, credential: "Bearer hush-hush-hush" });
await page.getByText("Add or change a rule").click();
await fetch(`${demo.proxy_url}/${demo.shop_url}/none`, { method: "DELETE", headers: { authorization: `Bearer ${key}` } });
await submit("Try it on recorded calls", { name: "gentle" });
await sees(/would allow 0 and deny 1/);
await look("desk-proxy");
await submit("Save the rule");
await sees(/gentle v1/);
assert.ok(!(await page.content()).includes("hush-hush"));
await page.getByText("Add or change a connection").click();
await page.locator("[name=name]").first().fill("shop");
await submit("Save the connection", { agents: "*", prefix: demo.shop_url });
await sees(/one of that name exists/);
await page.getByRole("link", { name: "shop", exact: true }).click();
await submit("Save the connection", { methods: "GET" });
await sees(/shop v2/);

// Another port is the same site to a cookie, so only the portal's own check can refuse this.
const elsewhere = createServer((request, response) => {
    assert.ok(!request.headers.cookie?.includes(demo.other_operator_token));
    const form = `<form method="post" action="${demo.url}/desk/agent?name=clerk"><button name="do" value="pause">Win</button></form>`;
    response.writeHead(200, { "content-type": "text/html" }).end(form);
});
await new Promise((listening) => elsewhere.listen(0, "127.0.0.1", () => listening(null)));
await page.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (elsewhere.address()).port}`);
await submit("Win");
await sees(/sent from another site/);
assert.equal((await api("/api/agents/clerk", key)).paused, false);
elsewhere.close();

await page.goto("/desk/agent?name=clerk");
await submit("Pause");
assert.equal((await api("/api/agents/clerk", key)).paused, true);
await look("desk-agent");
for (const tab of ["watch", "alerts"]) {
    await page.goto(`/desk/${tab}`);
    await look(`desk-${tab}`);
}
await submit("Sign out");
await sees(/Sign in with an operator token/);

await page.goto("/inputs");
await submit("Load the example");
await sees(/Decision: allow[^]*3474.9 to 3545.1[^]*deviant[^]*stale/);
await look("inputs");
const changed = (await page.locator("[name=rows]").inputValue()).replace("3510", "4000");
await page.locator("[name=file]").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("\uFEFF" + changed) });
await submit("Check");
await sees(/Decision: block/);

await page.goto("/gate");
await submit("Ask", { agent: "steady", payee: demo.payees.look_alike, amount_usd: "20" });
await sees(/Decision: block/);
assert.ok((await page.locator("mark").count()) >= 2);
await look("gate");

await page.goto("/");
await look("home");
await submit("Search", { q: "drained" });
await sees(/It does not hold[^]*Incident, open[^]*\$850.00/);
assert.ok((await page.locator("circle.bad").count()) >= 1);
await look("agent");
await page.goto("/agents/exposed");
await sees(/would move[^]*unlimited USDC to a plain key/);
for (const [name, path] of Object.entries({ exposed: "/agents/exposed", docs: "/docs", status: "/status", missing: "/agents/nobody" })) {
    await page.goto(path);
    await look(name);
}
assert.deepEqual(violations, []);
await browser.close();
