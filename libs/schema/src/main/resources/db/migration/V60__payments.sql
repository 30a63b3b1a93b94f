-- What the signer has been asked and has signed. No key and no signature is here.
create schema pay;
grant usage on schema pay to counterfoil_signer;

-- Whose key each keystore file is. Anyone can enrol any address with the Gate, so that is no claim to a key.
create table pay.wallet (
    address     bytea primary key,
    operator_id bigint not null references access.operator,
    agent_id    bigint not null unique references gate.agent,
    approvals   int not null
);
grant select, insert, update (approvals) on pay.wallet to counterfoil_signer;

-- Each payment as it stands. Every step is also a record.
create table pay.payment (
    id             uuid primary key,
    operator_id    bigint not null,
    agent_id       bigint not null,
    chain_id       bigint not null,
    due_at         timestamptz,
    -- Until when a request with this digest finds it.
    repeated_until timestamptz,
    keyed          boolean not null,
    state          text collate "C" not null,
    request        bytea not null,
    wallet         bytea not null,
    nonce          bytea not null,
    body           bytea not null
);
create index on pay.payment (operator_id, id);
create index on pay.payment (request, repeated_until) where repeated_until is not null;
create index on pay.payment (wallet, nonce) where state = 'signed';
create index on pay.payment (chain_id, due_at) where state = 'signed';
create index on pay.payment (due_at) where state in ('asked', 'pending', 'approved');
grant select, insert, update on pay.payment to counterfoil_signer;

-- A plan made while the table was empty outlives that, so in these three whole scans are off.

-- Takes a lock for each request, in the order given, and then finds the payments that they repeat.
create function pay.lock_requests(requests bytea[]) returns setof pay.payment language plpgsql
set enable_seqscan = off set jit = off set lock_timeout = '8s' as $$
begin
    perform pg_advisory_xact_lock(hashtextextended(encode(each, 'hex'), 0)) from unnest(requests) each;
    return query select * from pay.payment where request = any(requests) and repeated_until > now() order by id;
end $$;

create function pay.lock_payments(ids uuid[]) returns setof pay.payment language sql
set enable_seqscan = off set jit = off set lock_timeout = '8s' as $$
    select * from pay.payment where id = any(ids) order by id for update
$$;

create function pay.signed(wallets bytea[], nonces bytea[]) returns table (n bigint, id uuid) language sql stable
set enable_seqscan = off set jit = off as $$
    select seen.n, p.id from unnest(wallets, nonces) with ordinality seen (wallet, nonce, n),
        lateral (select id from pay.payment where (wallet, nonce, state) = (seen.wallet, seen.nonce, 'signed') offset 0) p
$$;

-- Frees the hold of an authorization that a final block shows cancelled.
create function gate.release_cancelled(operator bigint, agent bigint, payer bytea, cancelled bytea) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
    perform gate.lock_budgets(array[operator]);
    delete from gate.hold where (operator_id, agent_id, wallet, nonce) = (operator, agent, payer, cancelled);
end $$;
revoke all on function gate.release_cancelled from public;
grant execute on function gate.release_cancelled to counterfoil_signer;

-- Keeps the hold of an authorization that was used, if the index has missed the transfer, until it is found there.
create function gate.keep_paid(operator bigint, agent bigint, payer bytea, used bytea, tx bytea) returns void
language sql security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off as $$
    update gate.hold set expires_at = greatest(expires_at, now() + interval '31 days')
    where (operator_id, agent_id, wallet, nonce) = (operator, agent, payer, used)
      and not exists (select from gate.spend where tx_hash = tx and operator_id = operator and hold is not null
                      and (hold ->> 'nonce')::bytea = used)
$$;
revoke all on function gate.keep_paid from public;
grant execute on function gate.keep_paid to counterfoil_signer;

-- All that the Gate knows of payments.
create function gate.is_signed(payer bytea, its_nonce bytea) returns boolean language sql stable
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off as $$
    select exists (select from pay.payment where wallet = payer and nonce = its_nonce and state = 'signed')
$$;
revoke all on function gate.is_signed from public;
grant execute on function gate.is_signed to counterfoil_gate;

-- The wallet that anchors each log, and every transaction that it has signed, mined or not.
create table pay.anchor_wallet (
    origin  text primary key,
    address bytea not null unique
);
create table pay.anchor (
    wallet   bytea not null references pay.anchor_wallet (address),
    chain_id bigint not null,
    tx_hash  bytea not null,
    primary key (wallet, chain_id, tx_hash)
);
call ledger.make_append_only('pay.anchor_wallet');
call ledger.make_append_only('pay.anchor');
grant select, insert on pay.anchor_wallet, pay.anchor to counterfoil_signer;

grant insert on request.alert to counterfoil_signer;

-- What the proxy is paying for, or could not tell the outcome of. The id is its idempotency key at the signer.
create table proxy.purchase (
    id            uuid primary key default gen_random_uuid(),
    -- A digest of the agent and its request.
    likeness      bytea not null,
    -- The advisory lock of the process that is making the request, if it is before `carried_until`.
    carrier       bigint not null,
    carried_until timestamptz not null
);
create index on proxy.purchase (likeness);
grant select, insert, update, delete on proxy.purchase to counterfoil_proxy;
