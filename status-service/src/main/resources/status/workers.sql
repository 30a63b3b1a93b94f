select name, nullif(chain_id, 0) as chain, label, schedule, ran_at, succeeded, result, succeeded_at,
       extract(epoch from overdue_after)::bigint as overdue_after_seconds,
       coalesce(succeeded_at, registered_at) + overdue_after as due_by
from worker.run
union all
select name, null, label, null, null, null, null, null, null, null
from (values ('index.follow', 'Follower'),
             ('index.backfill', 'Backfill'),
             ('index.population', 'Population check'),
             ('index.claims', 'Claim sweep'),
             ('index.records', 'Record probe'),
             ('index.levels', 'Levels')) expected (name, label)
where name not in (select name from worker.run)
order by chain, name
