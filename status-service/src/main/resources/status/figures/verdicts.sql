-- figure claims: Claims: feedback with a URI
select count(*) from chain.feedback where chain_id = :chain and uri <> '';

-- figure verdicts_true ('true'): True
-- figure verdicts_false ('false'): False
-- figure verdicts_no_claim ('no_claim'): No payment claimed
-- figure verdicts_unknown ('unknown'): Unknown
select count(*) from finding.claim where chain_id = :chain and outcome = :which;

-- figure claims_without_verdict: No verdict yet
select count(*) from chain.feedback f
where chain_id = :chain and uri <> '' and not exists (
    select from finding.claim
    where (chain_id, block, log_index) = (f.chain_id, f.block, f.log_index) and outcome is not null);

-- figure verdicts_changed: Changed since their first check
select count(*) from finding.claim where chain_id = :chain and outcome <> first_outcome;

-- figure oldest_verdict_at (min): Oldest verdict, last confirmed
-- figure newest_verdict_at (max): Newest verdict
-- if null: no claim has a verdict
select to_char(:which(confirmed_at) at time zone 'utc', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')
from finding.claim where chain_id = :chain and outcome is not null;
