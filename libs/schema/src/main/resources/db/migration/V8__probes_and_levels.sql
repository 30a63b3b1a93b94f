-- What each registration URI, and each endpoint that a document lists, gave when it was last asked.
create table finding.probe (
    -- 'document', or how the endpoint is asked.
    kind         text not null check (kind in ('document', 'web', 'mcp', 'a2a')),
    -- Keccak-256 of the URI.
    hash         bytea not null,
    -- Both null if it takes no request. The URI is a stranger's.
    uri          bytea,
    host         text collate "C",
    -- The last try. All null until the first.
    asked_at     timestamptz,
    state        text check (state in
        ('onchain', 'answered', 'gone', 'paywalled', 'refused', 'nohost', 'malformed', 'not_contacted', 'unknown')),
    reason       text,
    -- The last try that showed something, which a later 'unknown' leaves standing for a while.
    shown_at     timestamptz,
    shown_state  text,
    shown_reason text,
    handshake    text check (handshake in ('mcp', 'a2a', 'x402')),
    content_hash bytea,
    -- When to ask next: the epoch at first, and null if it takes no request.
    due_at       timestamptz,
    -- Grows in the order of commits whenever a request changes what is shown.
    serial       bigint,
    primary key (hash, kind)
);
create index on finding.probe (due_at) where due_at is not null;
create index on finding.probe (host, due_at) where due_at is not null;
create index on finding.probe (content_hash) where content_hash is not null;
create index on finding.probe (serial) where serial is not null;

-- What was read from a document, as JSON, stored once under the Keccak-256 of the document's bytes.
create table finding.content (
    hash    bytea primary key,
    reading bytea not null
);

-- The endpoints that are asked on a document's behalf.
create table finding.listing (
    content_hash  bytea not null,
    position      integer not null,
    kind          text not null,
    endpoint_hash bytea not null,
    primary key (content_hash, position)
);
create index on finding.listing (endpoint_hash, kind);

-- The chain.registration.serial up to which each chain's URIs have a row in finding.probe.
create table finding.probe_cursor (
    chain_id bigint primary key,
    serial   bigint not null
);

-- Each registration's level as last judged. Its changes are records in the ledger; this table can be judged again.
create table finding.level (
    chain_id          bigint not null,
    token_id          numeric not null,
    level             smallint not null check (level between 0 and 9),
    -- False if one of L7 to L9 was not measured, so that the level may be too low.
    payments_measured boolean not null,
    judged_at         timestamptz not null,
    block             bigint not null,
    -- The chain's time at which to judge again though nothing has happened.
    review_at         timestamptz,
    primary key (chain_id, token_id)
) with (fillfactor = 80);
create index on finding.level (chain_id, level, token_id);
create index on finding.level (chain_id, review_at) where review_at is not null;

-- The registrations whose level may have changed, in the order in which that was noticed.
create table finding.level_queue (
    chain_id bigint not null,
    token_id numeric not null,
    place    bigint generated always as identity,
    primary key (chain_id, token_id)
);
create index on finding.level_queue (chain_id, place);

-- How far each source of change has been followed into the queue.
create table finding.level_cursor (
    chain_id            bigint primary key,
    epoch               uuid not null,
    rewind_seq          bigint not null default 0,
    block               bigint not null,
    registration_serial bigint not null default 0,
    probe_serial        bigint not null default 0,
    -- When every registration was last queued.
    queued_all_at       timestamptz not null default now()
) with (fillfactor = 20);

-- The public coverage that the queue has taken into account.
create table finding.level_coverage (
    chain_id bigint not null,
    wallet   bytea not null,
    revision bigint not null,
    complete boolean not null,
    primary key (chain_id, wallet)
);

grant select on finding.probe, finding.content, finding.listing, finding.level, finding.level_queue
    to counterfoil_service;
grant select, insert, update, delete
    on finding.probe, finding.content, finding.listing, finding.probe_cursor,
       finding.level, finding.level_queue, finding.level_cursor, finding.level_coverage
    to counterfoil_indexer;
