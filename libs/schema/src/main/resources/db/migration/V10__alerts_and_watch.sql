-- The outbox: what someone should be told, written in the transaction that records it.
create table request.alert (
    -- The kind and what happened, so that the same event is here once.
    kind        text not null,
    event       text collate "C" not null,
    -- Whose it is to hear. Null if it is about a public agent.
    operator_id bigint references access.operator,
    chain_id    bigint not null,
    -- The agent's key.
    subject     text collate "C" not null,
    record_id   uuid not null,
    occurred_at timestamptz not null,
    -- One or more sentences of our own, with no stranger's text.
    summary     text not null,
    created_at  timestamptz not null default now(),
    primary key (kind, event)
);
create index on request.alert (created_at);
grant insert on request.alert to counterfoil_watch, counterfoil_pass;
