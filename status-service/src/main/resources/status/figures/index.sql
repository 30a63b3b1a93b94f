-- observed
select (select fresh_at from chain.cursor where chain_id = :chain);

-- why null
select case
    when not exists (select from chain.cursor where chain_id = :chain) then 'the indexer has not read a block yet'
    when not exists (select from chain.registry_state where chain_id = :chain) then 'the registries are not indexed'
end;

-- figure chain_name: Name of the chain
-- if null: it has no name
select (select nullif(name, '') from chain.cursor where chain_id = :chain);

-- figure index_block: Indexed to block
select (select block from chain.cursor where chain_id = :chain);

-- figure index_fresh_at: Known to be current as of
select to_char((select fresh_at from chain.cursor where chain_id = :chain) at time zone 'utc',
               'YYYY-MM-DD"T"HH24:MI:SS"Z"');

-- figure blocks_behind: Blocks behind the node's last head
select (select greatest(head - block, 0) from chain.cursor where chain_id = :chain);

-- figure confirmed_block: Read a second time up to block
select (select confirmed_to from chain.cursor where chain_id = :chain);

-- figure registry_state: The registries' history
select coalesce((select case when not backfilled then 'backfilling'
                             when gaps > 0 then 'has gaps'
                             when not complete then 'being audited'
                             when not confirmed then 'read once'
                             else 'read twice' end
                 from chain.registry_state where chain_id = :chain),
                (select 'not indexed' from chain.cursor where chain_id = :chain));

-- figure registry_blocks_unread: Blocks of that history still to read
select (select greatest(registry_from - registry_start, 0) from chain.cursor
        where chain_id = :chain and registry_start is not null);

-- figure registry_gaps: Ranges known to lack an event
-- if null: the registries' history is still being read
select (select gaps from chain.registry_state where chain_id = :chain and backfilled);

-- figure recovered_events: Events that a node left out, since recovered
select (select recovered from chain.cursor where chain_id = :chain and registry_start is not null);
