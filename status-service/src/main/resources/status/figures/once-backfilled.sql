select case when (select backfilled from chain.registry_state where chain_id = :chain) then (
:figure
) end
