/* exported rule */
/** @param {{agent_id: string, method: string, path: string}} ctx */
function rule(ctx) {
    const allowed = ctx.agent_id.startsWith("dev-agent-") && ["GET", "POST"].includes(ctx.method) && ctx.path.startsWith("/v1/");
    return allowed ? { action: "allow" } : { action: "deny", reason: "not for this agent" };
}
