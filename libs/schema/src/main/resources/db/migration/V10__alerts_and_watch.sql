-- The outbox: what someone should be told, written in the transaction that records it.
create table request.alert (
    -- The kind and what happened, so that the same event is here once.
    kind        text not null,
    event       text collate "C" not null,
    -- Whose it is to hear. Null if it is about a public agent.
    operator_id bigint references access.operator,
    chain_id    bigint,
    -- The agent's key, or the canary's.
    subject     text collate "C" not null,
    record_id   uuid not null,
    occurred_at timestamptz not null,
    -- One or more sentences of our own, with no stranger's text.
    summary     text not null,
    -- A stranger's words that belong with it, fenced, as JSON.
    reported    bytea,
    created_at  timestamptz not null default now(),
    -- Whether each of its operator's destinations has been given a delivery.
    routed      boolean not null default false,
    primary key (kind, event)
);
create index on request.alert (created_at) where operator_id is not null and not routed;
grant insert on request.alert to counterfoil_watch, counterfoil_pass;

create schema watch;
grant usage on schema watch to counterfoil_watch, counterfoil_pass, counterfoil_status;

-- Where each counted payment's score is on record. A position is block * 1000000 + log index.
create table watch.score (
    position  bigint not null,
    time      timestamptz not null,
    record_id uuid not null,
    -- What it was scored on: a digest of the agent's wallets, and how many of their events came before it.
    -- The digest is 0 if it replaced a score that other wallets gave.
    wallets   bigint not null,
    earlier   bigint not null,
    -- Micro-dollars; null for a token that is not a dollar.
    usd       bigint,
    -- What the wallet held and whether the payee is a plain key, where they were read.
    balance   bigint,
    plain_key boolean,
    -- How many scores at this position were withdrawn before it.
    turn      smallint not null,
    subject   text collate "C" not null,
    level     text not null,
    tx_hash   bytea not null,
    wallet    bytea not null,
    primary key (subject, position, turn)
);
call ledger.make_append_only('watch.score');

-- A score that no longer stands. Its line goes with it.
create table watch.withdrawal (
    subject   text collate "C" not null,
    position  bigint not null,
    turn      smallint not null,
    cause     text not null check (cause in ('reorg', 'earlier_history', 'other_wallets')),
    record_id uuid not null,
    at        timestamptz not null,
    primary key (subject, position, turn)
);
call ledger.make_append_only('watch.withdrawal');

create view watch.standing_score as
select * from watch.score s
where not exists (select from watch.withdrawal w where (w.subject, w.position, w.turn) = (s.subject, s.position, s.turn));

-- The standing scores at notable or major. Derived, as are the tables after the incidents.
create table watch.line (
    subject     text collate "C" not null,
    position    bigint not null,
    record_id   uuid not null,
    chain_id    bigint not null,
    operator_id bigint,
    time        timestamptz not null,
    primary key (subject, position)
);
create index on watch.line (chain_id, operator_id, time);

create table watch.incident (
    -- Of its record.
    id          uuid primary key,
    chain_id    bigint not null,
    operator_id bigint,
    subject     text collate "C" not null,
    position    bigint not null,
    kind        text not null check (kind in ('drain', 'poisoning_loss')),
    -- Of the payment.
    time        timestamptz not null,
    usd         bigint,
    tx_hash     bytea not null,
    wallet      bytea not null,
    payee       bytea not null,
    detail      text not null,
    opened_at   timestamptz not null
);
create index on watch.incident (subject, position);
create index on watch.incident (chain_id, operator_id, id);
call ledger.make_append_only('watch.incident');

-- A person closed the incident, or the Watch withdrew it. One that is closed can still be withdrawn.
create table watch.incident_note (
    incident_id uuid not null references watch.incident,
    state       text not null check (state in ('closed', 'withdrawn')),
    note        text not null,
    record_id   uuid not null,
    at          timestamptz not null,
    primary key (incident_id, state)
);
call ledger.make_append_only('watch.incident_note');

create view watch.incident_state as
select i.*, coalesce(n.state, 'open') state, n.note, n.at noted_at, n.record_id note_id
from watch.incident i left join lateral (
    select * from watch.incident_note where incident_id = i.id order by state = 'withdrawn' desc limit 1) n on true;

-- Each agent that the Watch has looked at, as things stand. Times of payments and incidents are the chain's.
create sequence watch.serial;
create table watch.agent (
    subject          text collate "C" primary key,
    chain_id         bigint not null,
    operator_id      bigint,
    -- Its token id or its enrolled name.
    reference        text not null,
    -- Grows in the order of commits whenever the row changes.
    serial           bigint not null default nextval('watch.serial'),
    -- Whether its history is covered and all of it has been scored. Until then the rest may fall short.
    scored           boolean not null default false,
    -- Its wallets when all of its history had last been scored.
    present_wallets  bytea[],
    -- Since when it has had events that wait to be read.
    behind_since     timestamptz,
    -- The index's head when it was last scored. The chain's cursor vouches for the blocks since.
    block            bigint,
    scored_at        timestamptz,
    history_since    timestamptz,
    -- An earlier payment is history, of which nobody is alerted.
    news_from        timestamptz,
    -- What was read: a digest of the wallets, their revision, and the number of events up to the position.
    wallets          bigint not null default 0,
    revision         bigint not null default 0,
    events           bigint not null default 0,
    position         bigint not null default -1,
    -- Of standing scores.
    payments         bigint not null default 0,
    unscored         bigint not null default 0,
    notable          bigint not null default 0,
    major            bigint not null default 0,
    first_payment_at timestamptz,
    -- Of the newest payment; for an enrolled agent, the newest from its present wallets.
    last_payment_at  timestamptz,
    last_level       text,
    last_in_dollars  boolean,
    last_line_at     timestamptz,
    -- Of incidents that were not withdrawn.
    open_incidents   integer not null default 0,
    last_incident_at timestamptz
) with (fillfactor = 80);
create index on watch.agent (serial);
create index on watch.agent (chain_id, operator_id);
create index on watch.agent (chain_id, position);
create index on watch.agent (chain_id, scored desc, behind_since, subject) where behind_since is not null;

-- The scorer's summary of each agent's events up to its position.
create table watch.habits (
    subject text collate "C" primary key,
    saved   bytea not null
);
-- Addresses do not compress.
alter table watch.habits alter saved set storage external;

-- How far each chain has been followed.
create table watch.cursor (
    chain_id   bigint primary key,
    epoch      uuid not null,
    rewind_seq bigint not null,
    -- Every agent that is marked as scored has been, through this block. The index was whole as of fresh_at.
    block      bigint not null,
    fresh_at   timestamptz not null,
    -- The sweep over all covered agents: when the last one began, and the agent it has reached unless it is over.
    swept_at   timestamptz not null default 'epoch',
    swept_to   text
) with (fillfactor = 20);

grant usage on sequence watch.serial to counterfoil_watch;
grant select, insert on all tables in schema watch to counterfoil_watch;
grant update on watch.agent, watch.habits, watch.cursor to counterfoil_watch;
grant delete on watch.line to counterfoil_watch;
grant select on watch.agent, watch.cursor to counterfoil_pass, counterfoil_status;
grant select on gate.clearance to counterfoil_watch;
