-- observed
select (select fresh_at from chain.cursor where chain_id = :chain);

-- figure feedback: Feedback entries
select count(*) from chain.feedback where chain_id = :chain;

-- figure newest_feedback_block: Block of the newest feedback
-- if null: nobody has given feedback
select max(block) from chain.feedback where chain_id = :chain;

-- figure feedback_revocations: Revocations
select count(*) from chain.feedback_revocation where chain_id = :chain;

-- figure feedback_responses: Responses
select count(*) from chain.feedback_response where chain_id = :chain;

-- figure validation_requests: Validation requests
select count(*) from chain.validation_request where chain_id = :chain;

-- figure validation_requests_answered: Of them, answered
select count(*) from chain.validation_request q
where chain_id = :chain and exists (
    select from chain.validation_response where chain_id = q.chain_id and request_hash = q.request_hash);

-- figure malformed_logs: Registry logs of an unknown shape
select count(*) from chain.malformed_log where chain_id = :chain;
