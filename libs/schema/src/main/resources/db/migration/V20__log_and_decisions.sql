-- The Merkle log. Its entries are the digests in ledger.inbox, so nothing here is stored for each record but a print.
create schema log;
grant usage on schema log to counterfoil_ledger;

create table log.head (
    one      boolean primary key default true check (one),
    origin   text,
    size     bigint not null default 0,
    root     bytea not null default sha256(''),
    -- The inbox rows that are in the tree. They commit out of order and some never do, so this is a set and no mark.
    numbered int8multirange not null default '{}',
    -- The newest published checkpoint. It is written only once it is safe outside Postgres, so it can trail the tree.
    note     text
) with (fillfactor = 10);
insert into log.head default values;

-- Consecutive entries of the log: those of these inbox rows, in this order.
create table log.run (
    first_index bigint primary key,
    inbox_ids   bigint[] not null,
    sizes       integer[] not null,
    -- The milliseconds that its records' ids lie in, by which a record's place is found.
    span        int8range not null,
    -- Two bytes of each entry. They prove nothing, but let an audit say which entry changed.
    prints      bytea not null
);
create index on log.run using gist (span);
alter table log.run alter prints set storage external;
call ledger.make_append_only('log.run');

-- Tiles above level 0, which is worked out from the entries. A tile only ever grows at its end.
create table log.tile (
    level  integer not null,
    index  bigint not null,
    hashes bytea not null,
    primary key (level, index)
);
alter table log.tile alter hashes set storage external;

grant select, update on log.head to counterfoil_ledger;
grant select, insert on log.run to counterfoil_ledger;
grant select, insert, update on log.tile to counterfoil_ledger;
grant select on ledger.record, ledger.inbox to counterfoil_ledger;

-- Committed decisions. Each entry and each admission is a record; these tables find them and keep them in order.
create schema decision;
grant usage on schema decision to counterfoil_ledger;

create table decision.entry (
    operator_id  bigint not null references access.operator,
    -- Zero for the operator's own chain.
    agent_id     bigint not null,
    seq          bigint not null,
    entry_hash   text collate "C" not null,
    record_id    uuid not null,
    -- Of an outcome.
    decision_ref text collate "C",
    status       text,
    primary key (operator_id, agent_id, seq),
    unique (operator_id, entry_hash)
);
create index on decision.entry (operator_id, decision_ref) where decision_ref is not null;
call ledger.make_append_only('decision.entry');

-- One claim admits one action.
create table decision.admitted (
    operator_id bigint not null,
    entry_hash  text collate "C" not null,
    record_id   uuid not null,
    primary key (operator_id, entry_hash)
);
call ledger.make_append_only('decision.admitted');

create table decision.rules (
    operator_id bigint not null references access.operator,
    version     integer not null,
    document    bytea not null,
    primary key (operator_id, version)
);
call ledger.make_append_only('decision.rules');

-- The record that answered a request with an Idempotency-Key.
create table decision.repeat (
    key       bytea primary key,
    record_id uuid not null
);

grant select, insert on all tables in schema decision to counterfoil_ledger;
