select chain_id from chain.cursor
union
select chain_id from worker.run where chain_id <> 0
order by chain_id
