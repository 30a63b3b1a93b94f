-- Verdicts and provable edits. Nothing in this schema is ever changed or removed.
create schema ledger;
grant usage on schema ledger to counterfoil_service;

create function ledger.refuse_change() returns trigger language plpgsql as $$
begin
    raise exception '%.% is append-only', tg_table_schema, tg_table_name
        using errcode = 'insufficient_privilege', hint = 'A correction is a new row.';
end $$;

-- Services are granted no more than INSERT. This also stops the owner and a superuser, in replica mode too.
create procedure ledger.make_append_only(target regclass) language plpgsql as $$
begin
    execute format('create trigger append_only before update or delete or truncate on %s
                    for each statement execute function ledger.refuse_change()', target);
    execute format('alter table %s enable always trigger append_only', target);
end $$;

-- Every record has this envelope. Its id is a version 7 UUID, so ids sort by time. `body` is the bytes that were
-- hashed; the other columns repeat parts of it so that it can be found.
create table ledger.record (
    id          uuid not null,
    operator_id bigint,
    writer      text not null,
    kind        text not null,
    version     smallint not null,
    subject     text collate "C" not null,
    tag         text,
    body        bytea not null
) partition by list (writer);
call ledger.make_append_only('ledger.record');

-- Each service writes its own partition, which is split by month in turn.
create table ledger.gate_record partition of ledger.record (primary key (id))
    for values in ('gate') partition by range (id);
create index on ledger.gate_record (operator_id, subject, id) where operator_id is not null;
create index on ledger.gate_record (operator_id, tag, id) where tag is not null;
call ledger.make_append_only('ledger.gate_record');

create table ledger.indexer_record partition of ledger.record (primary key (id))
    for values in ('indexer') partition by range (id);
create index on ledger.indexer_record (subject, id);
call ledger.make_append_only('ledger.indexer_record');

create table ledger.watch_record partition of ledger.record (primary key (id))
    for values in ('watch') partition by range (id);
create index on ledger.watch_record (subject, id);
-- Its large records are mostly hashes and addresses, which take long to compress and gain little.
alter table ledger.watch_record alter body set storage external;
call ledger.make_append_only('ledger.watch_record');

create table ledger.blast_record partition of ledger.record (primary key (id))
    for values in ('blast') partition by range (id);
create index on ledger.blast_record (subject, id);
call ledger.make_append_only('ledger.blast_record');

create table ledger.pass_record partition of ledger.record (primary key (id))
    for values in ('pass') partition by range (id);
create index on ledger.pass_record (subject, id);
call ledger.make_append_only('ledger.pass_record');

create table ledger.canary_record partition of ledger.record (primary key (id))
    for values in ('canary') partition by range (id);
create index on ledger.canary_record (subject, tag, id) where tag is not null;
create index on ledger.canary_record (operator_id, tag, id) where tag is not null;
call ledger.make_append_only('ledger.canary_record');

create table ledger.proxy_record partition of ledger.record (primary key (id))
    for values in ('proxy') partition by range (id);
create index on ledger.proxy_record (operator_id, subject, id);
-- Its large records are mostly digests, which take long to compress and gain little.
alter table ledger.proxy_record alter body set storage external;
call ledger.make_append_only('ledger.proxy_record');

create table ledger.signer_record partition of ledger.record (primary key (id))
    for values in ('signer') partition by range (id);
call ledger.make_append_only('ledger.signer_record');

create table ledger.ledger_record partition of ledger.record (primary key (id))
    for values in ('ledger') partition by range (id);
create index on ledger.ledger_record (id) where subject = 'log';
call ledger.make_append_only('ledger.ledger_record');

-- What many records share, such as a payee's facts or a policy, is stored once under its SHA-256.
create table ledger.part (
    digest bytea primary key,
    body   bytea not null
);
call ledger.make_append_only('ledger.part');

-- One row per commit: the ids (16 bytes each) and SHA-256 digests (32 bytes each) of its records, in order.
create table ledger.inbox (
    id      bigint generated always as identity primary key,
    writer  text not null,
    ids     bytea not null,
    digests bytea not null,
    check (length(digests) = 2 * length(ids))
);
-- Digests do not compress, and trying costs time on every commit.
alter table ledger.inbox alter ids set storage external, alter digests set storage external;
alter table ledger.inbox set (toast_tuple_target = 8160);
call ledger.make_append_only('ledger.inbox');

-- The least id of a record made at this time.
create function ledger.first_id(at timestamptz) returns uuid language sql immutable
return rpad(lpad(to_hex(floor(extract(epoch from at at time zone 'UTC') * 1000)::bigint), 12, '0'), 32, '0')::uuid;

-- Makes sure that every writer has partitions from last month to three months ahead. Each recorder calls it hourly.
-- A new table is attached, not created in place, because attaching does not stop writes.
create function ledger.add_partitions() returns void language plpgsql
security definer set search_path = pg_catalog, pg_temp set timezone = 'UTC' as $$
declare
    writer text;
    month  timestamptz;
    name   text;
begin
    perform pg_advisory_xact_lock(hashtext('ledger.add_partitions'), 0);
    for writer, month in
        select c.relname, date_trunc('month', now()) + make_interval(months => ahead)
        from pg_inherits i join pg_class c on c.oid = i.inhrelid, generate_series(-1, 3) ahead
        where i.inhparent = 'ledger.record'::regclass
    loop
        name := format('ledger.%I', writer || to_char(month, '_YYYY_MM'));
        if to_regclass(name) is null then
            execute format('create table %s (like ledger.%I including storage)', name, writer);
            call ledger.make_append_only(name::regclass);
            execute format('alter table ledger.%I attach partition %s for values from (%L) to (%L)',
                writer, name, ledger.first_id(month), ledger.first_id(month + interval '1 month'));
        end if;
    end loop;
end $$;
select ledger.add_partitions();

revoke all on function ledger.add_partitions from public;
grant execute on function ledger.add_partitions
    to counterfoil_gate, counterfoil_indexer, counterfoil_watch, counterfoil_blast, counterfoil_pass,
    counterfoil_canary, counterfoil_proxy, counterfoil_signer, counterfoil_ledger;
grant select, insert on ledger.gate_record, ledger.part to counterfoil_gate;
grant select, insert on ledger.indexer_record, ledger.part to counterfoil_indexer;
grant select, insert on ledger.watch_record, ledger.part to counterfoil_watch;
grant select, insert on ledger.blast_record, ledger.part to counterfoil_blast;
grant select, insert on ledger.pass_record, ledger.part to counterfoil_pass;
grant select, insert on ledger.canary_record to counterfoil_canary;
grant select, insert on ledger.proxy_record to counterfoil_proxy;
grant insert on ledger.signer_record to counterfoil_signer;
grant select on ledger.indexer_record to counterfoil_status;
grant select, insert on ledger.ledger_record, ledger.part to counterfoil_ledger;
grant insert on ledger.inbox
    to counterfoil_gate, counterfoil_indexer, counterfoil_watch, counterfoil_blast, counterfoil_pass,
    counterfoil_canary, counterfoil_proxy, counterfoil_signer, counterfoil_ledger;
