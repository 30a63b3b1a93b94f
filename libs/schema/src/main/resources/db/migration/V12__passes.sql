-- Issues, revocations, publications and keys are records in ledger.pass_record. What is here is the present state.
create schema pass;
grant usage on schema pass to counterfoil_pass;

-- Public keys only. One is published until the last thing that it signed has expired, unless it is withdrawn.
create table pass.key (
    kid             text primary key,
    public_key      bytea not null,
    published_until timestamptz not null,
    withdrawn_at    timestamptz
);

create table pass.enrolment (
    agent_id     bigint primary key references gate.agent,
    -- Its name in a Pass. It is random, so it tells nothing of the agent, its operator or how many there are.
    sub          text not null unique default 'enrolled:' || gen_random_uuid(),
    published_at timestamptz
);

-- Each covered agent, as its checks were last taken.
create table pass.agent (
    subject     text collate "C" primary key,
    chain_id    bigint not null,
    operator_id bigint,
    -- Counts the writes, so that of two replicas that saw the same row only one commits.
    revision    bigint not null,
    -- A hash of all that the checks were taken from.
    fingerprint bigint not null,
    checked_at  timestamptz not null,
    -- When to take them again though nothing has changed.
    due_at      timestamptz not null,
    -- Of its newest Pass.
    holds       boolean not null,
    signed      boolean not null,
    -- The last reading of each wallet's freeze views, as JSON.
    freezes     bytea not null
) with (fillfactor = 80);

-- The Passes that have not expired.
create table pass.issued (
    jti        uuid primary key,
    serial     bigint generated always as identity,
    subject    text collate "C" not null,
    sub        text not null,
    published  boolean not null,
    -- Null if it is unsigned.
    kid        text references pass.key,
    expires_at timestamptz not null,
    jws        text not null,
    revoked_at timestamptz,
    reason     text,
    detail     text
);
create index on pass.issued (subject, serial);
create index on pass.issued (expires_at);
create index on pass.issued (revoked_at) where revoked_at is not null and published;
create index on pass.issued (sub) where revoked_at is not null;

-- When every Pass of a chain was last compared with its sources.
create table pass.cursor (
    chain_id   bigint primary key,
    checked_at timestamptz not null
) with (fillfactor = 20);

grant select, insert, update on all tables in schema pass to counterfoil_pass;
grant delete on pass.agent, pass.issued to counterfoil_pass;
grant select on watch.standing_score to counterfoil_pass;
