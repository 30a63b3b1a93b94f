export { gateHook } from "./hook.js";
export { requirePass } from "./pass.js";
