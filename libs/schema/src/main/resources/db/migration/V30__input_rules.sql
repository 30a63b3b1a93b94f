-- Every version of an operator's rules for the input gate.
create table gate.input_rules (
    operator_id bigint not null references access.operator,
    name        text collate "C" not null,
    version     int not null,
    document    bytea not null,
    created_at  timestamptz not null default now(),
    primary key (operator_id, name, version)
);
call ledger.make_append_only('gate.input_rules');

-- The rules that an agent's keys are held to, always in their newest version. Each change is also a record.
create table gate.input_binding (
    agent_id bigint primary key references gate.agent,
    name     text collate "C" not null
);

grant select, insert on gate.input_rules to counterfoil_gate;
grant select, insert, update, delete on gate.input_binding to counterfoil_gate;

-- A decision may cite a result only if it was judged by the rules that its agent is bound to now.
grant select on gate.input_binding to counterfoil_ledger;
grant select (operator_id, name, version) on gate.input_rules to counterfoil_ledger;
