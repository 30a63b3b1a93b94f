create schema maintenance;
grant usage on schema maintenance to counterfoil_indexer;
create sequence maintenance.serial;
grant usage on sequence maintenance.serial to counterfoil_indexer;

-- Everything in the schema `chain` comes from a node and can be read again. Deleting a chain's cursor rebuilds that
-- chain; dropping the schema rebuilds them all, since the indexer calls this function whenever it takes a chain over.
-- So nothing outside the schema may depend on it.
-- A position is block * 1000000 + log index, which orders the logs of one chain.
create function maintenance.create_chain_schema() returns void language plpgsql
security definer set search_path = pg_catalog, pg_temp as $schema$
begin
perform pg_advisory_xact_lock(hashtext('maintenance.create_chain_schema'), 0);
if exists (select from pg_namespace where nspname = 'chain') then
    return;
end if;

create schema chain;
grant usage on schema chain to counterfoil_service;

-- How far each chain is indexed. Every commit locks this row, so seq follows commit order.
create table chain.cursor (
    chain_id       bigint primary key,
    name           text not null default '',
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
    -- The block at which following began. Backfill reads the blocks up to it.
    began          bigint not null,
    -- Two readings agreed on the followed blocks up to confirmed_to, and on the registries from registry_confirmed_from.
    confirmed_to   bigint not null,
    registry_confirmed_from bigint not null,
    -- The registries' numbering has been searched for gaps up to this block.
    audited_to     bigint not null default -1,
    -- Registry events that a node left out and a later reading brought.
    recovered      bigint not null default 0,
    -- Whether every bound wallet is to be tracked, and when that was last so.
    census         boolean not null default false,
    census_at      timestamptz,
    -- How much history counts as complete.
    history_days   integer not null,
    -- The tokens and the registry that were read. With others, the chain is indexed again.
    sources        text not null
) with (fillfactor = 20);

-- A chain's rows go with its cursor. Foreign keys would do the same, at a price on every insert.
create function chain.forget() returns trigger language plpgsql as $forget$
declare
    target regclass;
begin
    for target in
        select oid from pg_class where relnamespace = 'chain'::regnamespace and relkind = 'r' and oid <> tg_relid
    loop
        execute format('delete from %s where $1 is null or chain_id = $1', target) using old.chain_id;
    end loop;
    return null;
end $forget$;
create trigger forget_one after delete on chain.cursor for each row execute function chain.forget();
create trigger forget_all after truncate on chain.cursor execute function chain.forget();

-- The chains whose registrations may be served. Elsewhere they lack the events of some blocks, so an owner may be wrong.
create view chain.served_registry as
select chain_id from chain.cursor where registry_start is not null and registry_kept_to is null;

-- Blocks at which the cursor stood, thinned with age: the places that a reorg can go back to.
create table chain.header (
    chain_id bigint not null,
    block    bigint not null,
    hash     bytea not null,
    time     timestamptz not null,
    primary key (chain_id, block)
);

create table chain.rewind (
    chain_id bigint not null,
    seq      bigint not null,
    -- The newest block that survived.
    block    bigint not null,
    at       timestamptz not null default now(),
    primary key (chain_id, seq)
);

-- Wallets that began to be tracked together share one scan. Every transfer and approval of theirs from from_block
-- through the cursor is stored. The two scopes are scanned and read apart, so that enrolling a wallet changes nothing
-- that a stranger can see.
create table chain.scan (
    id             bigint primary key default nextval('maintenance.serial'),
    chain_id       bigint not null,
    scope          text not null check (scope in ('enrolled', 'public')),
    from_block     bigint not null,
    -- The time of the block before from_block, or the epoch at genesis.
    covered_since  timestamptz not null,
    complete       boolean not null default false,
    -- The seconds of its history that a second of backfill has lately brought.
    rate           double precision,
    -- Two readings agreed on what was backfilled from here on.
    confirmed_from bigint not null,
    revision       bigint not null default nextval('maintenance.serial')
);
create index on chain.scan (chain_id, covered_since);
create index on chain.scan (chain_id, from_block);
create index on chain.scan (chain_id) where not complete or confirmed_from > from_block;

create table chain.tracked (
    chain_id bigint not null,
    scan_id  bigint not null,
    revision bigint not null default 0,
    scope    text not null,
    wallet   bytea not null,
    primary key (chain_id, wallet, scope)
) with (fillfactor = 70);
create index on chain.tracked (scan_id);
create index on chain.tracked (chain_id, wallet) where scope = 'enrolled';

-- The revision grows whenever transfers appear behind the cursor, so a reader knows when new blocks are all it lacks.
-- It is kept on the wallet, or on its scan when that found transfers of very many.
create view chain.coverage as
select w.chain_id, w.scope, w.wallet, s.from_block, s.covered_since, s.complete, s.rate,
       greatest(w.revision, s.revision) revision
from chain.tracked w join chain.scan s on s.id = w.scan_id;

create view chain.enrolled_coverage as
select chain_id, wallet, from_block, covered_since from chain.coverage where scope = 'enrolled';

-- One row for each tracked side of a transfer.
create table chain.transfer (
    chain_id     bigint not null,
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
    chain_id   bigint not null,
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
    chain_id  bigint not null,
    block     bigint not null,
    log_index integer not null,
    token     bytea not null,
    address   bytea not null,
    frozen    boolean not null,
    primary key (chain_id, block, log_index)
);

-- The identity registry's events. Registrations and bindings are derived from them.
create table chain.registry_event (
    chain_id  bigint not null,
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
    -- Of a URI: its Keccak-256 unless it is empty, and the name in a document that it carries.
    uri_hash  bytea,
    name      text,
    primary key (chain_id, block, log_index)
);
create index on chain.registry_event (chain_id, token_id, block, log_index);

create table chain.registration (
    chain_id bigint not null,
    token_id numeric not null,
    block    bigint not null,
    -- Grows in the order of commits whenever the row is derived again, also across rebuilds.
    serial   bigint not null default nextval('maintenance.serial'),
    -- The event that set the present URI, and the URI's Keccak-256, which is null if the URI is empty.
    uri_block     bigint,
    uri_log_index integer,
    uri_hash      bytea,
    owner    bytea not null,
    -- A stranger's text.
    name     text,
    slug     text,
    primary key (chain_id, token_id)
);
create index on chain.registration (chain_id, serial);
create index on chain.registration (uri_hash) where uri_hash is not null;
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
    primary key (chain_id, token_id, from_position)
);
create index on chain.binding (chain_id, wallet, token_id) where active_from is not null;

-- The reputation and validation registries' events. Strings are bytes, since a contract can emit any.
create table chain.feedback (
    chain_id       bigint not null,
    block          bigint not null,
    -- Grows in the order of commits, also across rebuilds.
    serial         bigint not null default nextval('maintenance.serial'),
    log_index      integer not null,
    value_decimals smallint not null,
    tx_hash        bytea not null,
    token_id       numeric not null,
    client         bytea not null,
    feedback_index numeric not null,
    value          numeric not null,
    -- The indexed topic, which is a hash. The text is tag1.
    tag1_hash      bytea not null,
    hash           bytea not null,
    tag1           bytea not null,
    tag2           bytea not null,
    endpoint       bytea not null,
    uri            bytea not null,
    primary key (chain_id, block, log_index)
);
create index on chain.feedback (chain_id, token_id, block, log_index);
-- Not unique: a test network's registry has been reset, and its numbering began again.
create index on chain.feedback (chain_id, token_id, client, feedback_index);
create index on chain.feedback (chain_id, serial) where uri <> '';

create table chain.feedback_revocation (
    chain_id       bigint not null,
    block          bigint not null,
    log_index      integer not null,
    tx_hash        bytea not null,
    token_id       numeric not null,
    client         bytea not null,
    feedback_index numeric not null,
    primary key (chain_id, block, log_index)
);
create index on chain.feedback_revocation (chain_id, token_id, client, feedback_index);

create table chain.feedback_response (
    chain_id       bigint not null,
    block          bigint not null,
    log_index      integer not null,
    tx_hash        bytea not null,
    token_id       numeric not null,
    client         bytea not null,
    feedback_index numeric not null,
    responder      bytea not null,
    hash           bytea not null,
    uri            bytea not null,
    primary key (chain_id, block, log_index)
);
create index on chain.feedback_response (chain_id, token_id, client, feedback_index, block, log_index);

create table chain.validation_request (
    chain_id     bigint not null,
    block        bigint not null,
    log_index    integer not null,
    tx_hash      bytea not null,
    token_id     numeric not null,
    validator    bytea not null,
    request_hash bytea not null,
    uri          bytea not null,
    primary key (chain_id, block, log_index)
);
create index on chain.validation_request (chain_id, token_id, block, log_index);
create index on chain.validation_request (chain_id, request_hash);

create table chain.validation_response (
    chain_id     bigint not null,
    block        bigint not null,
    log_index    integer not null,
    response     smallint not null,
    tx_hash      bytea not null,
    token_id     numeric not null,
    validator    bytea not null,
    request_hash bytea not null,
    hash         bytea not null,
    tag          bytea not null,
    uri          bytea not null,
    primary key (chain_id, block, log_index)
);
create index on chain.validation_response (chain_id, request_hash, block, log_index);

-- A registry's log that has a known signature and not its shape, as an upgraded contract could emit. It is kept whole.
create table chain.malformed_log (
    chain_id  bigint not null,
    block     bigint not null,
    log_index integer not null,
    tx_hash   bytea not null,
    contract  bytea not null,
    topics    bytea not null,
    data      bytea not null,
    primary key (chain_id, block, log_index)
);

-- Blocks that must hold an event which no node has yet served. The evidence for that lies in to_block.
create table chain.registry_gap (
    chain_id   bigint not null,
    from_block bigint not null,
    to_block   bigint not null,
    kind       text not null check (kind in ('registration', 'feedback', 'validation_request')),
    tries      integer not null default 0,
    tried_at   timestamptz not null default 'epoch',
    primary key (chain_id, to_block, kind)
);

-- For each chain whose registries are indexed: read once, found without a gap, and read a second time.
create view chain.registry_state as
select chain_id, backfilled, backfilled and audited_to >= began and gaps = 0 complete, gaps,
       backfilled and registry_confirmed_from <= registry_start confirmed
from chain.cursor c,
     lateral (select registry_from <= registry_start and registry_kept_to is null backfilled) read,
     lateral (select count(*) gaps from chain.registry_gap where chain_id = c.chain_id) found
where registry_start is not null;

grant select on all tables in schema chain to counterfoil_service;
grant insert, update, delete on all tables in schema chain to counterfoil_indexer;
end $schema$;
revoke all on function maintenance.create_chain_schema from public;
grant execute on function maintenance.create_chain_schema to counterfoil_indexer;
select maintenance.create_chain_schema();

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
