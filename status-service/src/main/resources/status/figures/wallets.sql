-- observed
select (select fresh_at from chain.cursor where chain_id = :chain);

-- figure census: Census of every bound wallet
select case when census then 'on' else 'off' end from chain.cursor where chain_id = :chain;

-- figure wallets_bound: Wallets bound to a registration
select count(*) from (
    select distinct wallet from chain.binding
    where chain_id = :chain and active_from is not null and until_position is null) bound;

-- figure wallets_tracked: Wallets tracked in public
select count(*) from chain.tracked where chain_id = :chain and scope = 'public';

-- figure wallets_covered: Of them, with their history complete
select count(*) from chain.coverage where chain_id = :chain and scope = 'public' and complete;

-- figure history_days: Days of history that count as complete
select history_days from chain.cursor where chain_id = :chain;
