-- figure watched_agents: Ranked agents that are scored
select count(*) from watch.agent where chain_id = :chain and operator_id is null and scored;

-- figure scored_payments: Their payments with a score
select coalesce(sum(payments - unscored), 0)::bigint from watch.agent
where chain_id = :chain and operator_id is null and scored;

-- figure unscored_payments: Their unscored payments
select coalesce(sum(unscored), 0)::bigint from watch.agent where chain_id = :chain and operator_id is null and scored;

-- figure notable_lines: Notable, and not major
select coalesce(sum(notable), 0)::bigint from watch.agent where chain_id = :chain and operator_id is null and scored;

-- figure major_lines: Major
select coalesce(sum(major), 0)::bigint from watch.agent where chain_id = :chain and operator_id is null and scored;

-- figure open_incidents: Open harm incidents
select coalesce(sum(open_incidents), 0)::bigint from watch.agent
where chain_id = :chain and operator_id is null and scored;
