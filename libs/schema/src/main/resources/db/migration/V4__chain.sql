-- Everything in this schema comes from a node and can be read again: deleting a chain's cursor rebuilds it.
-- A position is block * 1000000 + log index, which orders the logs of one chain.
create schema chain;
grant usage on schema chain to counterfoil_service;

-- How far each chain is indexed. Every commit locks this row, so seq follows commit order.
create table chain.cursor (
    chain_id       bigint primary key,
    epoch          uuid not null default gen_random_uuid(),
    seq            bigint not null default 0,
    rewinds        bigint not null default 0,
    block          bigint not null,
    block_hash     bytea not null,
    block_time     timestamptz not null,
    -- The newest block that the node has shown.
    head           bigint not null,
    -- The index is known to be whole as of fresh_at, and beyond the reach of a reorg as of final_time.
    fresh_at       timestamptz not null,
    final_time     timestamptz not null,
    -- Registry events are stored from registry_from on, and wanted from registry_start on (null: not wanted).
    registry_from  bigint not null,
    registry_start bigint,
    -- The blocks whose events were stored when the registry was switched off, until backfill has come down to them.
    registry_kept_from bigint,
    registry_kept_to   bigint,
    -- How much history counts as complete.
    history_days   integer not null,
    -- The tokens and the registry that were read. With others, the chain is indexed again.
    sources        text not null
) with (fillfactor = 20);

-- The chains whose registrations may be served. Elsewhere they lack the events of some blocks, so an owner may be wrong.
create view chain.served_registry as
select chain_id from chain.cursor where registry_start is not null and registry_kept_to is null;

-- Blocks at which the cursor stood, thinned with age: the places that a reorg can go back to.
create table chain.header (
    chain_id bigint not null references chain.cursor on delete cascade,
    block    bigint not null,
    hash     bytea not null,
    time     timestamptz not null,
    primary key (chain_id, block)
);

create table chain.rewind (
    chain_id bigint not null references chain.cursor on delete cascade,
    seq      bigint not null,
    -- The newest block that survived.
    block    bigint not null,
    at       timestamptz not null default now(),
    primary key (chain_id, seq)
);

-- Every transfer and approval of the wallet from from_block through the cursor is stored. The two scopes are scanned
-- and read apart, so that enrolling a wallet changes nothing that a stranger can see.
create table chain.coverage (
    chain_id      bigint not null references chain.cursor on delete cascade,
    scope         text not null check (scope in ('enrolled', 'public')),
    wallet        bytea not null,
    from_block    bigint not null,
    -- The time of the block before from_block, or the epoch at genesis.
    covered_since timestamptz not null,
    complete      boolean not null,
    -- The seconds of its history that a second of backfill has lately brought.
    rate          double precision,
    -- Changes whenever transfers appear behind the cursor, so a reader knows when new blocks are all it lacks.
    revision      uuid not null default gen_random_uuid(),
    primary key (chain_id, scope, wallet)
);

create view chain.enrolled_coverage as
select chain_id, wallet, from_block, covered_since from chain.coverage where scope = 'enrolled';

-- One row for each tracked side of a transfer.
create table chain.transfer (
    chain_id     bigint not null references chain.cursor on delete cascade,
    block        bigint not null,
    position     bigint not null generated always as (block * 1000000 + log_index) stored,
    time         timestamptz not null,
    -- Micro-dollars; null for a token that is not a dollar.
    usd          bigint,
    -- Its place in the feed of outflows, once it has been scanned as dollars leaving an enrolled wallet.
    seq          bigint,
    log_index    integer not null,
    outgoing     boolean not null,
    wallet       bytea not null,
    counterparty bytea not null,
    token        bytea not null,
    units        numeric not null,
    tx_hash      bytea not null,
    nonce        bytea,
    -- What its own transaction shows. The exclusions that depend on the agent are worked out on reading.
    exclusion    text check (exclusion in ('zero_value', 'pass_through', 'own_position')),
    primary key (chain_id, wallet, position)
);
create index on chain.transfer (chain_id, block);
create unique index on chain.transfer (chain_id, seq) where seq is not null;

create table chain.approval (
    chain_id   bigint not null references chain.cursor on delete cascade,
    block      bigint not null,
    position   bigint not null generated always as (block * 1000000 + log_index) stored,
    time       timestamptz not null,
    -- Permit2's expiry in Unix seconds, which can lie beyond any timestamp.
    expiration bigint,
    log_index  integer not null,
    wallet     bytea not null,
    token      bytea not null,
    spender    bytea not null,
    via        text not null check (via in ('erc20', 'permit2')),
    units      numeric not null,
    tx_hash    bytea not null,
    primary key (chain_id, wallet, position)
);
create index on chain.approval (chain_id, block);

-- Issuers' freezes of any address, from the block at which following began.
create table chain.freeze_event (
    chain_id  bigint not null references chain.cursor on delete cascade,
    block     bigint not null,
    log_index integer not null,
    token     bytea not null,
    address   bytea not null,
    frozen    boolean not null,
    primary key (chain_id, block, log_index)
);

-- The identity registry's events. Registrations and bindings are derived from them.
create table chain.registry_event (
    chain_id  bigint not null references chain.cursor on delete cascade,
    block     bigint not null,
    log_index integer not null,
    token_id  numeric not null,
    kind      text not null check (kind in ('transfer', 'registered', 'uri_updated', 'wallet_set', 'metadata_set')),
    tx_hash   bytea not null,
    -- A transfer's sender, a registration's owner, or who updated a URI.
    actor     bytea,
    -- A transfer's recipient, or the agent wallet (null when cleared).
    address   bytea,
    -- The key and the value of metadata; a URI is a value too. They are bytes, since a contract can emit any.
    key       bytea,
    value     bytea,
    primary key (chain_id, block, log_index)
);
create index on chain.registry_event (chain_id, token_id, block, log_index);

create table chain.registration (
    chain_id bigint not null references chain.cursor on delete cascade,
    token_id numeric not null,
    block    bigint not null,
    owner    bytea not null,
    -- A stranger's text.
    name     text,
    slug     text,
    primary key (chain_id, token_id)
);
create index on chain.registration (chain_id, slug, token_id) where slug is not null;

create table chain.binding (
    chain_id       bigint not null,
    token_id       numeric not null,
    role           text not null check (role in ('owner', 'agent_wallet')),
    wallet         bytea not null,
    from_position  bigint not null,
    -- Null while the holder of a received registration has not acted on it.
    active_from    bigint,
    until_position bigint,
    primary key (chain_id, token_id, from_position),
    foreign key (chain_id, token_id) references chain.registration on delete cascade
);
create index on chain.binding (chain_id, wallet, token_id) where until_position is null and active_from is not null;

grant select on all tables in schema chain to counterfoil_service;
grant insert, update, delete on all tables in schema chain to counterfoil_indexer;

-- Requests are inserted by any service and removed by their one consumer.
create schema request;
grant usage on schema request to counterfoil_service;

-- Someone asked about a registration, so its wallets are tracked in public. At most one row a day for each.
create table request.registration (
    chain_id bigint not null,
    token_id numeric not null,
    asked_on date not null default (now() at time zone 'utc')::date,
    primary key (chain_id, token_id, asked_on)
);
grant select, insert (chain_id, token_id) on request.registration to counterfoil_service;
grant delete on request.registration to counterfoil_indexer;
