-- Nothing here is public. Fires and noise are records, in ledger.canary_record.
create schema canary;
grant usage on schema canary to counterfoil_canary, counterfoil_gate;

-- A decoy's public part.
create table canary.plant (
    id             uuid primary key,
    operator_id    bigint not null references access.operator,
    kind           text not null,
    label          text not null,
    address        bytea check (length(address) = 20),
    sha256         text,
    name           text,
    pause_agent_id bigint references gate.agent,
    planted_at     timestamptz not null,
    fired_at       timestamptz,
    retired_at     timestamptz
);
create index on canary.plant (operator_id, id);
create unique index on canary.plant (operator_id, address) where retired_at is null;
create unique index on canary.plant (operator_id, sha256) where retired_at is null;
create unique index on canary.plant (operator_id, name) where retired_at is null;

-- How far an address has been read on a chain, and what it is compared with.
create table canary.watch (
    plant_id    uuid not null references canary.plant,
    chain_id    bigint not null,
    -- The block of its baseline.
    since_block bigint not null,
    nonce       bigint not null,
    wei         numeric not null,
    code_hash   bytea,
    read_to     bigint not null,
    -- When a reading that reached the head began.
    checked_at  timestamptz not null,
    primary key (plant_id, chain_id)
) with (fillfactor = 45);

-- Each chain's last whole sweep, and why the last attempt failed, if it did.
create table canary.sweep (
    chain_id bigint primary key,
    began_at timestamptz,
    trouble  text
);

-- What has been seen, so that it is told once. Chain zero is everything off chain.
create table canary.seen (
    plant_id    uuid not null references canary.plant,
    chain_id    bigint not null,
    key         text collate "C" not null,
    -- Null for what was there at the baseline.
    record_id   uuid,
    -- Noise is forgotten once its block will not be read again.
    noise_block bigint,
    primary key (plant_id, chain_id, key)
);
create index on canary.seen (chain_id, noise_block) where noise_block is not null;

grant select, insert, update (fired_at, retired_at) on canary.plant to counterfoil_canary;
grant select, insert, update on canary.watch, canary.sweep to counterfoil_canary;
grant select, insert, delete on canary.seen to counterfoil_canary;

-- All that the Gate knows of canaries.
create view canary.payee as
select id, operator_id, address from canary.plant where address is not null and retired_at is null;
grant select on canary.payee to counterfoil_gate, counterfoil_canary;

-- Hits that another service saw, until they become fires.
create table request.canary_hit (
    id       bigint generated always as identity primary key,
    plant_id uuid not null,
    -- The same for a repeat of one request.
    key      text not null,
    trigger  text not null,
    detail   text not null
);
grant insert on request.canary_hit to counterfoil_gate;
grant select, delete on request.canary_hit to counterfoil_canary;

-- Lets a fire pause an agent in its own transaction, without the right to resume one or to change anything else.
create function gate.pause(agents bigint[]) returns void language plpgsql
security definer set search_path = pg_catalog, pg_temp as $$
begin
    update gate.agent set paused = true where id = any(agents);
    perform pg_notify('counterfoil', 'agent:' || id) from unnest(agents) id;
end $$;
revoke all on function gate.pause from public;
grant execute on function gate.pause to counterfoil_canary;

create schema alert;
grant usage on schema alert to counterfoil_canary;

create table alert.destination (
    id          bigint generated always as identity primary key,
    operator_id bigint not null references access.operator,
    name        text not null,
    email       text,
    -- A webhook's. Both are secrets.
    url         text,
    secret      text,
    slack       boolean not null,
    -- The families of alerts that it takes; null for all.
    events      text[],
    created_at  timestamptz not null default now(),
    unique (operator_id, name),
    check ((email is null) <> (url is null) and (url is null) = (secret is null))
);

-- One alert on its way to one destination.
create table alert.delivery (
    id             bigint generated always as identity primary key,
    -- What the receiver knows it by.
    message_id     uuid not null unique default gen_random_uuid(),
    destination_id bigint not null references alert.destination on delete cascade,
    kind           text not null,
    event          text collate "C" not null,
    queued_at      timestamptz not null default now(),
    attempts       integer not null default 0,
    -- Null once it is delivered or given up. An attempt first moves it on, so that a crash only delays it.
    due_at         timestamptz default now(),
    delivered_at   timestamptz,
    last_error     text,
    foreign key (kind, event) references request.alert
);
create index on alert.delivery (destination_id, id);
create index on alert.delivery (destination_id, due_at) where due_at is not null;
create index on alert.delivery (due_at) where due_at is not null;
create index on alert.delivery (delivered_at) where delivered_at is not null;

grant select, insert, update, delete on all tables in schema alert to counterfoil_canary;
grant select, insert, update (routed) on request.alert to counterfoil_canary;
