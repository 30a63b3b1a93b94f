select case
    when not exists (select from chain.cursor where chain_id = :chain) then 'the indexer has not read a block yet'
    when not exists (select from chain.registry_state where chain_id = :chain) then 'the registries are not indexed'
    when not (select backfilled from chain.registry_state where chain_id = :chain)
        then 'the registries'' history is still being read'
end
