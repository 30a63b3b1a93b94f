-- observed
select max(measured_at) from finding.population_check where chain_id = :chain;

-- why null
select case
    when c.chain_id is null then 'the indexer has not read a block yet'
    when c.registry_start is null then 'the registries are not indexed'
    when p.id is null then 'no population check has run yet'
    when p.epoch <> c.epoch then 'the index was rebuilt after the last check'
    when p.not_measured is not null then p.not_measured
    when not p.backfilled then 'the registries'' history was still being read at the last check'
end
from (select) one
left join chain.cursor c on c.chain_id = :chain
left join (select * from finding.population_check
           where chain_id = :chain order by measured_at desc, id desc limit 1) p on true;

-- figure registry_agents (registry_agents): Agents that the registry counts
-- figure held_agents (case when backfilled then held_agents end): Agents held at that block
-- figure population_gap (case when backfilled then registry_agents - held_agents end): Gap
-- figure population_block (newest.block): Checked at block
-- figure population_checked_at (to_char(measured_at at time zone 'utc', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')): Checked
select (
    select :which
    from (select * from finding.population_check
          where chain_id = :chain order by measured_at desc, id desc limit 1) newest
    join chain.cursor using (chain_id, epoch)
    where registry_start is not null
);
