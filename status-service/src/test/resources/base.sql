-- A healthy index of 60 agents and 90 feedback entries, with rows of another chain that must not be counted.
drop schema if exists chain cascade;
select maintenance.create_chain_schema();
truncate worker.run, worker.setting, finding.claim, finding.probe, finding.level;

insert into chain.cursor (chain_id, name, block, block_hash, block_time, head, fresh_at, final_time, registry_from,
    registry_start, began, confirmed_to, registry_confirmed_from, audited_to, recovered, census, history_days, sources)
values (8453, 'base', 50000, '', now(), 50002, now(), now(), 100, 100, 40000, 50000, 100, 50000, 3, true, 30, '');

insert into worker.run (name, chain_id, service, label, schedule, overdue_after, ran_at, succeeded, result, succeeded_at)
select name, chain_id, 'indexer', name, 'all the time', '1 hour', now(), true, 'nothing was due', now()
from (values ('index.follow', 8453), ('index.backfill', 8453), ('index.population', 0), ('index.claims', 0),
             ('index.records', 0), ('index.levels', 0)) duty (name, chain_id);

insert into worker.setting values ('outbound_reach', 'public');

insert into finding.population_check
select gen_random_uuid(), 8453, now() - age, checked, epoch, 0, true, agents, agents
from chain.cursor, (values (interval '3 hours', 49000, 60), ('9 hours', 39000, 41)) checks (age, checked, agents);

-- Agents 0 to 5 have no URI. The rest share 27 documents in pairs, of which the last four were never asked for.
insert into chain.registration (chain_id, token_id, block, owner, uri_hash)
select chain_id, id, 100 + id, '', case when id >= 6 then int4send(id / 2) end
from generate_series(0, 59) id, unnest(array[8453, 1]) chain_id;

insert into finding.probe (kind, hash, asked_at, state)
select 'document', int4send(n), now(),
       ('{onchain,answered,gone,paywalled,refused,nohost,malformed,not_contacted,unknown}'::text[])[1 + n % 9]
from generate_series(3, 25) n;

insert into finding.level (chain_id, token_id, level, payments_measured, judged_at, block)
select 8453, id, id % 10, id >= 7, now(), 50000 from generate_series(0, 54) id;

insert into chain.binding (chain_id, token_id, role, wallet, from_position, active_from)
select 8453, id, 'owner', int4send(id / 3), 0, 0 from generate_series(0, 59) id;

insert into chain.scan (id, chain_id, scope, from_block, covered_since, complete, confirmed_from)
values (-1, 8453, 'public', 0, 'epoch', true, 0), (-2, 8453, 'public', 45000, now(), false, 45000);

insert into chain.tracked (chain_id, scan_id, scope, wallet)
select 8453, case when n < 16 then -1 else -2 end, 'public', int4send(n) from generate_series(0, 19) n;

-- The first 30 have a URI, and the first 26 of those a verdict.
insert into chain.feedback (chain_id, block, log_index, value_decimals, tx_hash, token_id, client, feedback_index,
    value, tag1_hash, hash, tag1, tag2, endpoint, uri)
select chain_id, 1000 + n, 0, 0, '', n % 7, int4send(n), 1, 50, '', '', '', '', '',
       case when n <= 30 then 'data:,'::bytea else '' end
from generate_series(1, 90) n, unnest(array[8453, 1]) chain_id;

insert into finding.claim (chain_id, block, log_index, id, lane, outcome, first_outcome, confirmed_at)
select 8453, 1000 + n, 0, int4send(n), '', outcome, case when n <= 2 then 'true' else outcome end,
       timestamptz '2026-03-01 12:00:00.75+00' + n * interval '1 hour'
from generate_series(1, 28) n,
     lateral (select case when n <= 3 then 'false' when n <= 8 then 'unknown' when n <= 15 then 'true'
                          when n <= 26 then 'no_claim' end outcome) verdict;

insert into chain.feedback_revocation select 8453, 2000 + n, 0, '', 0, '', n from generate_series(1, 4) n;
insert into chain.feedback_response select 8453, 3000 + n, 0, '', 0, '', 1, '', '', '' from generate_series(1, 6) n;
insert into chain.validation_request select 8453, 4000 + n, 0, '', 0, '', int4send(n), '' from generate_series(1, 5) n;
insert into chain.validation_response
select 8453, 5000 + n, 0, 100, '', 0, '', int4send(1 + n % 2), '', '', '' from generate_series(1, 3) n;
