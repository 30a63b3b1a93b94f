import { type Event, ponder } from "ponder:registry";
import { feedback, identityEvent, transfer } from "ponder:schema";

const place = (event: Event) => ({
  id: event.id,
  block: event.block.number,
  logIndex: event.log.logIndex,
  txHash: event.transaction.hash,
});

// Ponder reads only the events that have a handler.
if (process.env.WORKLOAD === "transfers") {
  ponder.on("Usdc:Transfer", async ({ event, context }) => {
    await context.db.insert(transfer).values({ ...place(event), time: event.block.timestamp, ...event.args });
  });
} else {
  ponder.on("Identity:Transfer", async ({ event, context }) => {
    await context.db.insert(identityEvent).values({ ...place(event), agent: event.args.agent, value: event.args.to });
  });
  ponder.on("Identity:Registered", async ({ event, context }) => {
    await context.db.insert(identityEvent).values({ ...place(event), agent: event.args.agent, value: event.args.uri });
  });
  ponder.on("Identity:MetadataSet", async ({ event, context }) => {
    await context.db.insert(identityEvent).values({ ...place(event), agent: event.args.agent, value: event.args.value });
  });
  ponder.on("Reputation:NewFeedback", async ({ event, context }) => {
    const { agent, client, index, value, tag1, uri } = event.args;
    await context.db.insert(feedback).values({ ...place(event), agent, client, index, value, tag1, uri });
  });
}
