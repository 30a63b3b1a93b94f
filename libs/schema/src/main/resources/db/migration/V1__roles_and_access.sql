-- One role per service. They cannot log in until `counterfoil migrate` gives them passwords.
do $$
declare
    name text;
begin
    foreach name in array array[
        'service', 'gate', 'indexer', 'watch', 'blast', 'pass', 'canary', 'proxy', 'signer', 'ledger', 'status',
        'standalone']
    loop
        if not exists (select from pg_roles where rolname = 'counterfoil_' || name) then
            execute format('create role %I', 'counterfoil_' || name);
        end if;
    end loop;
end $$;

-- counterfoil_service holds what every service may do, and never logs in.
grant counterfoil_service
    to counterfoil_gate, counterfoil_indexer, counterfoil_watch, counterfoil_blast, counterfoil_pass,
    counterfoil_canary, counterfoil_proxy, counterfoil_signer, counterfoil_ledger, counterfoil_status;
-- The signer is always a process of its own.
grant counterfoil_gate, counterfoil_indexer, counterfoil_watch, counterfoil_blast, counterfoil_pass,
    counterfoil_canary, counterfoil_proxy, counterfoil_ledger, counterfoil_status
    to counterfoil_standalone;

create schema access;
grant usage on schema access to counterfoil_service;

create table access.operator (
    id         bigint generated always as identity primary key,
    name       text not null unique,
    created_at timestamptz not null default now()
);

create table access.token (
    id          uuid primary key default gen_random_uuid(),
    hash        bytea not null unique,
    role        text not null check (role in ('admin', 'operator', 'auditor', 'agent')),
    operator_id bigint references access.operator,
    agent_id    bigint,
    label       text,
    created_at  timestamptz not null default now(),
    revoked_at  timestamptz,
    check ((role = 'admin') = (operator_id is null)),
    check ((role = 'agent') = (agent_id is not null))
);
create index on access.token (operator_id, id);
create index on access.token (agent_id);

grant select on access.operator, access.token to counterfoil_service;
grant insert on access.operator, access.token to counterfoil_gate;
grant update (revoked_at) on access.token to counterfoil_gate;

-- The hash of a secret that each proxy and signer makes up when it starts.
create table access.enforcer (
    hash       bytea primary key,
    created_at timestamptz not null default now()
);
grant insert on access.enforcer to counterfoil_proxy, counterfoil_signer;
grant select on access.enforcer to counterfoil_gate, counterfoil_signer;
