import { onchainTable } from "ponder";

// One row for each log, with a primary key and no other index: less than Counterfoil keeps.

export const transfer = onchainTable("transfer", (t) => ({
  id: t.text().primaryKey(),
  block: t.bigint().notNull(),
  logIndex: t.integer().notNull(),
  txHash: t.hex().notNull(),
  time: t.bigint().notNull(),
  from: t.hex().notNull(),
  to: t.hex().notNull(),
  value: t.bigint().notNull(),
}));

export const identityEvent = onchainTable("identity_event", (t) => ({
  id: t.text().primaryKey(),
  block: t.bigint().notNull(),
  logIndex: t.integer().notNull(),
  txHash: t.hex().notNull(),
  agent: t.bigint().notNull(),
  value: t.text().notNull(),
}));

export const feedback = onchainTable("feedback", (t) => ({
  id: t.text().primaryKey(),
  block: t.bigint().notNull(),
  logIndex: t.integer().notNull(),
  txHash: t.hex().notNull(),
  agent: t.bigint().notNull(),
  client: t.hex().notNull(),
  index: t.bigint().notNull(),
  value: t.bigint().notNull(),
  tag1: t.text().notNull(),
  uri: t.text().notNull(),
}));
