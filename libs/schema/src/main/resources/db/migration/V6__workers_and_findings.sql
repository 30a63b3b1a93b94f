create schema worker;
grant usage on schema worker to counterfoil_service;

-- Each worker's own word on its last run. Everything here is public.
create table worker.run (
    name          text not null,
    -- Zero for a worker that serves every chain.
    chain_id      bigint not null,
    service       text not null,
    label         text not null,
    schedule      text not null,
    -- It is overdue once this long has passed since succeeded_at, or since registered_at if it never succeeded.
    overdue_after interval not null,
    registered_at timestamptz not null default now(),
    ran_at        timestamptz,
    succeeded     boolean,
    result        text,
    succeeded_at  timestamptz,
    primary key (name, chain_id)
) with (fillfactor = 20);

grant select, insert, update on worker.run to counterfoil_service;
alter table worker.run enable row level security;
create policy anyone_reads on worker.run for select using (true);
create policy a_service_writes_its_own on worker.run using (pg_has_role('counterfoil_' || service, 'usage'));

-- The indexer's settings that limit what it can find out, as it last started with them. These are public too.
create table worker.setting (
    name  text primary key,
    value text not null
);
grant select on worker.setting to counterfoil_service;
grant insert, update on worker.setting to counterfoil_indexer;

-- What the indexer has found out. Unlike the chain's rows it cannot be read again, so it outlives a rebuild.
create schema finding;
grant usage on schema finding to counterfoil_service;

-- The identity registry's own count of its agents, beside the registrations held up to the same block.
create table finding.population_check (
    -- Of its record.
    id              uuid primary key,
    chain_id        bigint not null,
    measured_at     timestamptz not null,
    block           bigint not null,
    -- The index that was checked: its chain.cursor's epoch and rewinds.
    epoch           uuid not null,
    rewinds         bigint not null,
    -- Whether every block of the registry had been read.
    backfilled      boolean not null,
    held_agents     bigint not null,
    registry_agents numeric,
    not_measured    text,
    check ((registry_agents is null) <> (not_measured is null))
);
create index on finding.population_check (chain_id, measured_at);
call ledger.make_append_only('finding.population_check');
grant select on finding.population_check to counterfoil_service;
grant insert on finding.population_check to counterfoil_indexer;
