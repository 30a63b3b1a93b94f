select chain_id as chain, f.token_id as agent, '0x' || encode(f.client, 'hex') as client, f.feedback_index,
       block, log_index, c.first_outcome, c.outcome, c.confirmed_at
from finding.claim c
join chain.feedback f using (chain_id, block, log_index)
where c.outcome <> c.first_outcome
order by c.confirmed_at desc, chain_id, block, log_index
limit 20
