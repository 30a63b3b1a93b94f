create table gate.policy (
    operator_id bigint not null references access.operator,
    name        text not null,
    version     int not null,
    shadow      boolean not null,
    document    bytea not null,
    created_at  timestamptz not null,
    -- Whether it has a budget over all the operator's agents.
    shared_cap  boolean not null,
    primary key (operator_id, name, version)
);
call ledger.make_append_only('gate.policy');

-- An operator's notes on look-alikes. The newest for a payee stands.
create table gate.clearance (
    id          bigint generated always as identity primary key,
    operator_id bigint not null references access.operator,
    payee       bytea not null,
    cleared     boolean not null,
    note        text not null,
    created_at  timestamptz not null default now()
);
create index on gate.clearance (operator_id, id);
call ledger.make_append_only('gate.clearance');

create table gate.idempotency (
    key        bytea primary key,
    answer     bytea not null,
    created_at timestamptz not null default now()
);
create index on gate.idempotency (created_at);

-- Budgets. Dollars are micros. An operator's holds, spend and tallies change only under gate.lock_budgets.

-- Open holds only. A hold's id is that of the check which made it.
create table gate.hold (
    id          uuid primary key,
    operator_id bigint not null,
    agent_id    bigint not null,
    chain_id    bigint not null,
    usd         bigint not null,
    expires_at  timestamptz not null,
    testnet     boolean not null,
    payee       bytea not null,
    connection  bytea not null,
    nonce       bytea,
    -- Set only by the signer: the one wallet whose payment settles it, and whether it may have been signed.
    wallet      bytea,
    binding     boolean not null default false
);
create index on gate.hold (agent_id, payee, usd, id);
create index on gate.hold (agent_id, nonce) where nonce is not null;
create index on gate.hold (expires_at);

-- What left an agent's wallets since enrolment. It is copied from the index in the transaction that closes the hold,
-- so a payment is never in both tables, nor in neither. The settled hold is kept, to be reopened by a reorg.
create table gate.spend (
    chain_id    bigint not null,
    tx_hash     bytea not null,
    log_index   int not null,
    block       bigint not null,
    at          timestamptz not null,
    operator_id bigint not null,
    agent_id    bigint not null,
    testnet     boolean not null,
    payee       bytea not null,
    connection  bytea not null,
    usd         bigint not null,
    hold        jsonb,
    primary key (tx_hash, log_index, chain_id, operator_id)
);
create index on gate.spend (chain_id, block);
create index on gate.spend (operator_id, at);
create index on gate.spend (agent_id, at);
create index on gate.spend (agent_id, payee, at);

-- How far each chain's outflows have been copied.
create table gate.feed (
    chain_id     bigint primary key,
    epoch        uuid,
    seq          bigint not null default 0,
    -- The chain's time up to which they are in.
    fresh_at     timestamptz not null default now(),
    -- The same, at the last moment when no wallet had a gap. A rebuilt index need only reach back to it.
    intact_until timestamptz not null default 'epoch'
);

-- Agents whose spend before `until` may be missing, because the index does not reach back far enough yet.
create table gate.gap (
    operator_id bigint not null,
    agent_id    bigint not null,
    chain_id    bigint not null,
    until       timestamptz not null,
    primary key (operator_id, agent_id, chain_id)
);

-- Running totals, so that a check costs the same however many payments its window holds. A row is made when a policy
-- first asks for it and can be deleted at any time. It counts every open hold, and the spend after `since`.
create table gate.tally (
    agent_id       bigint not null,
    operator_id    bigint not null,
    period_seconds bigint not null,
    testnet        boolean not null,
    per            text collate "C" not null,
    facet          bytea not null,
    since          timestamptz not null,
    oldest         timestamptz,
    payments       bigint not null,
    spent          numeric not null,
    held           numeric not null,
    primary key (agent_id, per, facet, operator_id, testnet, period_seconds)
) with (fillfactor = 30);

-- The tallies that a payment belongs to.
create function gate.scopes(agent bigint, payee bytea, connection bytea)
returns table (per text, agent_id bigint, facet bytea) language sql immutable as $$
    values ('agent', agent, ''::bytea), ('payee', agent, payee), ('connection', agent, connection), ('operator', 0, '')
$$;

-- A plan made while the tally table was empty outlives that. So here and below, tallies are looked up one by one in a
-- subquery that cannot be turned into a join, and whole scans are off.
create function gate.tallies(agent bigint, scope text, part bytea, operator bigint, test boolean)
returns table (ctid tid, since timestamptz) language sql stable as $$
    select ctid, since from gate.tally
    where (agent_id, per, facet, operator_id, testnet) = (agent, scope, part, operator, test) offset 0
$$;

create function gate.tally_holds() returns trigger language plpgsql
set enable_seqscan = off set jit = off as $$
declare
    sign int := case tg_op when 'INSERT' then 1 else -1 end;
begin
    update gate.tally t set held = t.held + sign * d.usd, payments = t.payments + sign * d.payments
    from (select its.ctid, sum(c.usd) usd, count(*) payments
          from changed c, gate.scopes(c.agent_id, c.payee, c.connection) s,
               gate.tallies(s.agent_id, s.per, s.facet, c.operator_id, c.testnet) its
          group by 1) d
    where t.ctid = d.ctid;
    return null;
end $$;
create trigger tally_opened after insert on gate.hold referencing new table as changed
    for each statement execute function gate.tally_holds();
create trigger tally_closed after delete on gate.hold referencing old table as changed
    for each statement execute function gate.tally_holds();

create function gate.tally_spend() returns trigger language plpgsql
set enable_seqscan = off set jit = off as $$
declare
    sign int := case tg_op when 'INSERT' then 1 else -1 end;
    c    gate.spend := case tg_op when 'INSERT' then new else old end;
begin
    update gate.tally t set spent = t.spent + sign * c.usd, payments = t.payments + sign, oldest = least(t.oldest, c.at)
    from gate.scopes(c.agent_id, c.payee, c.connection) s,
         gate.tallies(s.agent_id, s.per, s.facet, c.operator_id, c.testnet) its
    where t.ctid = its.ctid and c.at > its.since and c.usd > 0;
    return null;
end $$;
create trigger tally after insert or delete on gate.spend for each row execute function gate.tally_spend();

create function gate.window_start(period_seconds bigint) returns timestamptz language sql stable
return case period_seconds when 0 then 'epoch' else now() - period_seconds * interval '1 second' end;

-- Whether a payment is in a tally's scope. It is inlined, so with the scope known it comes down to an index condition.
create function gate.in_scope(per text, agent bigint, facet bytea, its_agent bigint, its_payee bytea, its_connection bytea)
returns boolean language sql immutable
return per = 'operator' or (its_agent = agent
    and (per <> 'payee' or its_payee = facet) and (per <> 'connection' or its_connection = facet));

-- Makes a tally, or moves its window up to now by taking off only the spend that has left it.
create function gate.retally(operator bigint, agent bigint, scope text, part bytea, test boolean, period bigint)
returns gate.tally language plpgsql set plan_cache_mode = force_custom_plan as $$
declare
    t     gate.tally;
    start timestamptz := gate.window_start(period);
    moved record;
begin
    delete from gate.tally
    where (agent_id, per, facet, operator_id, testnet, period_seconds) = (agent, scope, part, operator, test, period)
    returning * into t;
    if found then
        select coalesce(sum(usd), 0) usd, count(nullif(usd, 0)) payments into moved from gate.spend
        where operator_id = operator and testnet = test and at > t.since and at <= start
          and gate.in_scope(scope, agent, part, agent_id, payee, connection);
        t.spent := t.spent - moved.usd;
        t.payments := t.payments - moved.payments;
        t.since := greatest(t.since, start);
    else
        t := (agent, operator, period, test, scope, part, start, null, 0, 0, 0);
        select coalesce(sum(usd), 0), count(nullif(usd, 0)) into t.spent, t.payments from gate.spend
        where operator_id = operator and testnet = test and at > start
          and gate.in_scope(scope, agent, part, agent_id, payee, connection);
        select coalesce(sum(usd), 0), t.payments + count(*) into t.held, t.payments from gate.hold
        where operator_id = operator and testnet = test
          and gate.in_scope(scope, agent, part, agent_id, payee, connection);
    end if;
    select min(at) into t.oldest from gate.spend
    where operator_id = operator and testnet = test and at > t.since
      and gate.in_scope(scope, agent, part, agent_id, payee, connection);
    insert into gate.tally select t.*;
    return t;
end $$;

create function gate.lock_budgets(operators bigint[]) returns void language plpgsql set lock_timeout = '8s' as $$
declare
    operator bigint;
begin
    for operator in select distinct unnest(operators) order by 1 loop
        perform pg_advisory_xact_lock(hashtext('gate.budgets'), operator::int);
    end loop;
end $$;

-- Takes the operators' locks, then reads these tallies, one row each in order. `chains` are those being followed.
create function gate.lock_usage(
    locked bigint[], chains bigint[], testnet_chains boolean[],
    operators bigint[], agents bigint[], pers text[], facets bytea[], testnets boolean[], periods bigint[])
returns table (spent bigint, held bigint, payments bigint, has_gap boolean, behind_seconds bigint) language plpgsql
set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
    main_behind bigint;
    test_behind bigint;
    any_gap     boolean;
begin
    perform gate.lock_budgets(locked);
    any_gap := exists (select from gate.gap where operator_id = any(locked));
    select extract(epoch from now() - min(f.fresh_at) filter (where not c.testnet)),
           extract(epoch from now() - min(f.fresh_at) filter (where c.testnet))
    into main_behind, test_behind
    from unnest(chains, testnet_chains) c (id, testnet) join gate.feed f on f.chain_id = c.id;
    return query
    select least((u.t).spent, 9e18)::bigint, least((u.t).held, 9e18)::bigint, (u.t).payments,
           any_gap and exists (
               select from gate.gap g join unnest(chains, testnet_chains) c (id, testnet) on c.id = g.chain_id
               where g.operator_id = (u.t).operator_id and (u.t).agent_id in (0, g.agent_id)
                 and c.testnet = (u.t).testnet and g.until > gate.window_start((u.t).period_seconds)),
           coalesce(case when (u.t).testnet then test_behind else main_behind end, 0)
    from (select coalesce(
                     (select t from gate.tally t
                      where (t.agent_id, t.per, t.facet, t.operator_id, t.testnet, t.period_seconds)
                          = (k.agent, k.per, k.facet, k.operator, k.testnet, k.period)
                        and (t.oldest is null or t.oldest > gate.window_start(k.period))),
                     gate.retally(k.operator, k.agent, k.per, k.facet, k.testnet, k.period)) t
          from unnest(operators, agents, pers, facets, testnets, periods)
               with ordinality k (operator, agent, per, facet, testnet, period, n)
          order by k.n offset 0) u;
end $$;

-- The signer's holds for these nonces.
create function gate.signers_holds(agents bigint[], nonces bytea[]) returns setof gate.hold language sql stable
set enable_seqscan = off set jit = off as $$
    select h.* from unnest(agents, nonces) k (agent, nonce),
        lateral (select * from gate.hold where (agent_id, nonce) = (k.agent, k.nonce) and wallet is not null offset 0) h
$$;

-- Closes the one hold that a transfer settles: the one with its authorization nonce, or else the oldest for that
-- payee and amount. A block may be stamped a little before the check that led to its payment.
create function gate.close_hold(
    agent bigint, chain bigint, sender bytea, paid bytea, amount bigint, used bytea, at timestamptz)
returns gate.hold language sql as $$
    delete from gate.hold where id = coalesce(
        (select id from gate.hold
         where agent_id = agent and nonce = used and chain_id = chain and payee = paid
           and (wallet is null or (wallet, usd) = (sender, amount))
         order by wallet nulls last limit 1),
        (select id from gate.hold
         where agent_id = agent and payee = paid and usd = amount and chain_id = chain and nonce is null
           and id < ledger.first_id(at + interval '1 minute')
         order by id limit 1))
    returning *
$$;

-- Applies one page of a chain's outflows: undoes a reorg, moves each payment from held to spent, then lets the holds
-- lapse that expired before `final_time`. Gives whether more are due to lapse. A signed one waits until the
-- signer has asked the token, since a payment whose log the node dropped looks like none.
create function gate.settle(
    chain bigint, test boolean, rewound_to bigint, final_time timestamptz, tx_hashes bytea[], log_indexes int[],
    blocks bigint[], times timestamptz[], senders bytea[], payees bytea[], amounts bigint[], nonces bytea[])
returns boolean language plpgsql set enable_seqscan = off set jit = off as $$
declare
    most    constant int := 2000;
    lapsing uuid[] := array(
        select id from gate.hold
        where expires_at < final_time and chain_id = chain and not (binding and gate.is_signed(wallet, nonce))
        order by expires_at limit most);
    locked  bigint[] := array(
        select operator_id from gate.wallet where address = any(senders)
        union select operator_id from gate.spend where chain_id = chain and block > rewound_to
        union select operator_id from gate.hold where id = any(lapsing));
    o       record;
    closed  gate.hold;
begin
    perform gate.lock_budgets(locked);

    with undone as (delete from gate.spend where chain_id = chain and block > rewound_to returning hold)
    insert into gate.hold select h.* from undone, jsonb_populate_record(null::gate.hold, hold) h where hold is not null;

    for o in
        select distinct on (t.n, w.operator_id) t.*, w.operator_id, w.agent_id,
               coalesce(t.at > w.removed_at, false) after_removal,
               exists (select from gate.wallet own where own.agent_id = w.agent_id and own.address = t.payee
                       and (own.removed_at is null or t.at <= own.removed_at)) to_itself
        from unnest(tx_hashes, log_indexes, blocks, times, senders, payees, amounts, nonces)
             with ordinality t (tx_hash, log_index, block, at, sender, payee, usd, nonce, n)
        join gate.wallet w on w.address = t.sender and w.operator_id = any(locked)
        left join gate.wallet_start s on s.wallet_id = w.id and s.chain_id = chain
        where coalesce(t.block > s.block, t.at >= date_trunc('second', w.enrolled_at))
          and not exists (select from gate.spend
                          where (tx_hash, log_index, chain_id, operator_id) = (t.tx_hash, t.log_index, chain, w.operator_id))
        order by t.n, w.operator_id, after_removal, w.id desc
    loop
        closed := gate.close_hold(o.agent_id, chain, o.sender, o.payee, o.usd, o.nonce, o.at);
        -- A removed wallet's payments are no longer the agent's, but for one that was allowed to it.
        continue when o.after_removal and closed.id is null;
        insert into gate.spend values (
            chain, o.tx_hash, o.log_index, o.block, o.at, o.operator_id, o.agent_id, test, o.payee,
            coalesce(closed.connection, ''), case when o.to_itself then 0 else o.usd end,
            case when closed.id is not null then to_jsonb(closed) end);
    end loop;

    delete from gate.hold where id = any(lapsing);
    return cardinality(lapsing) = most;
end $$;

grant select, insert on gate.policy, gate.clearance to counterfoil_gate;
grant select, insert, delete on gate.hold, gate.spend, gate.gap to counterfoil_gate;
grant select, insert, update, delete on gate.idempotency, gate.tally, gate.feed to counterfoil_gate;
