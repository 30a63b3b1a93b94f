create schema gate;
grant usage on schema gate to counterfoil_service;

create table gate.agent (
    id          bigint generated always as identity primary key,
    operator_id bigint not null references access.operator,
    name        text not null,
    policy_name text,
    paused      boolean not null default false,
    created_at  timestamptz not null default now(),
    unique (operator_id, name)
);
alter table access.token add foreign key (agent_id) references gate.agent;

-- A wallet is enrolled on every chain. A removed one keeps its row, so its past stays with the agent.
create table gate.wallet (
    id          bigint generated always as identity primary key,
    operator_id bigint not null references access.operator,
    agent_id    bigint not null references gate.agent,
    address     bytea not null check (length(address) = 20),
    enrolled_at timestamptz not null default now(),
    removed_at  timestamptz
);
create unique index wallet_has_one_agent on gate.wallet (operator_id, address) where removed_at is null;
create index on gate.wallet (agent_id);
create index on gate.wallet (address);

-- Each chain's head when the wallet was enrolled, if its node answered. Spend counts from the next block.
create table gate.wallet_start (
    wallet_id bigint not null references gate.wallet,
    chain_id  bigint not null,
    block     bigint not null,
    primary key (wallet_id, chain_id)
);

grant select on gate.agent, gate.wallet to counterfoil_service;
grant insert, update (policy_name, paused) on gate.agent to counterfoil_gate;
grant insert, update (removed_at) on gate.wallet to counterfoil_gate;
grant select, insert on gate.wallet_start to counterfoil_gate;
