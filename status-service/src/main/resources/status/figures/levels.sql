-- figure agents_at_l0 (0): L0, registered
-- figure agents_at_l1 (1): L1, has a URI
-- figure agents_at_l2 (2): L2, the URI answers
-- figure agents_at_l3 (3): L3, describes an agent
-- figure agents_at_l4 (4): L4, lists a service
-- figure agents_at_l5 (5): L5, a service answers
-- figure agents_at_l6 (6): L6, completes a handshake
-- figure agents_at_l7 (7): L7, has paid
-- figure agents_at_l8 (8): L8, holds funds
-- figure agents_at_l9 (9): L9, pays several others
select count(*) from finding.level join chain.registration using (chain_id, token_id)
where chain_id = :chain and level = :which;

-- figure agents_without_level: Not judged yet
select count(*) from chain.registration r
where chain_id = :chain and not exists (
    select from finding.level where chain_id = r.chain_id and token_id = r.token_id);

-- figure agents_payments_not_measured: Judged without their payments
select count(*) from finding.level join chain.registration using (chain_id, token_id)
where chain_id = :chain and not payments_measured;
