-- Measurements are records in ledger.blast_record. What is here is derived from them and from the chain.
create schema blast;
grant usage on schema blast to counterfoil_blast, counterfoil_pass;

-- A wallet as one audience knows it: an operator that enrolled it, or the public (operator 0). Audiences share nothing,
-- so that an enrolment changes no one else's answer.
create table blast.wallet (
    chain_id           bigint not null,
    operator_id        bigint not null,
    wallet             bytea not null,
    -- When to measure it next. Null unless it belongs to an enrolled or a ranked agent.
    due_at             timestamptz,
    -- Since when the index has held an approval, or a reorg, that the measurement does not take into account.
    changed_at         timestamptz,
    changes            bigint not null default 0,
    -- A measurement below this block is from a node that lags, and replaces nothing.
    least_block        bigint not null default 0,

    -- The latest measurement. All null until the first.
    record_id          uuid,
    measured_at        timestamptz,
    block              bigint,
    block_time         timestamptz,
    -- Open unlimited allowances of listed tokens to plain keys and delegated accounts, and one such spender.
    -- Null if none was found and some allowance could not be read.
    unlimited_to_keys  integer,
    unlimited_spender  bytea,
    -- The listed tokens' approval logs were searched from this time, or from the epoch if all were, through the block
    -- or through the index's cursor. Null if there is no such search.
    searched_since     timestamptz,
    indexed_approvals  bigint not null default 0,

    -- The final blocks whose logs need not be scanned again, and the allowances that logs have named, newest first:
    -- each a token, a spender and a byte that is 1 for Permit2.
    scanned_from       bigint,
    scanned_to         bigint,
    scanned_all_tokens boolean not null default true,
    leads              bytea not null default '',
    listed_dropped     boolean not null default false,
    others_dropped     boolean not null default false,
    primary key (chain_id, wallet, operator_id)
) with (fillfactor = 80);
create index on blast.wallet (chain_id, due_at) where due_at is not null;
create index on blast.wallet (chain_id, changed_at) where changed_at is not null;
create index on blast.wallet (chain_id, measured_at);

-- How far the index's approvals have been turned into changed_at.
create table blast.cursor (
    chain_id    bigint primary key,
    epoch       uuid not null,
    rewind_seq  bigint not null,
    block       bigint not null,
    revision    bigint not null,
    followed_at timestamptz not null
) with (fillfactor = 20);

-- What callers without a token have used of the current hour's allowance. One row.
create table blast.anonymous_use (
    hour    timestamptz not null,
    wallets bigint not null,
    bytes   bigint not null
) with (fillfactor = 20);
insert into blast.anonymous_use values ('epoch', 0, 0);

grant select, insert, update, delete on blast.wallet, blast.cursor to counterfoil_blast;
grant select, update on blast.anonymous_use to counterfoil_blast;
grant select on blast.wallet, blast.cursor to counterfoil_pass;
