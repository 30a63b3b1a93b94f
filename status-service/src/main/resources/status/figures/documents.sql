-- figure outbound_reach: Addresses that we contact
-- if null: the indexer has not said
select value from worker.setting where name = 'outbound_reach';

-- figure documents_asked (exists): Distinct documents asked for
-- figure documents_never_asked (not exists): Distinct documents never asked for
select count(*)
from (select distinct uri_hash from chain.registration where chain_id = :chain and uri_hash is not null) named
where :which (
    select from finding.probe where hash = named.uri_hash and kind = 'document' and asked_at is not null);

-- figure agents_document_onchain (state = 'onchain'): Agents whose document is on chain
-- figure agents_document_answered (state = 'answered'): Agents whose document was served
-- figure agents_document_paywalled (state = 'paywalled'): Agents whose document is behind a paywall
-- figure agents_document_gone (state = 'gone'): Agents whose document is gone
-- figure agents_document_refused (state = 'refused'): Agents whose document was refused to us
-- figure agents_document_nohost (state = 'nohost'): Agents whose document has no host
-- figure agents_document_malformed (state = 'malformed'): Agents whose document has a malformed URI
-- figure agents_document_not_contacted (state = 'not_contacted'): Agents whose document is out of our reach
-- figure agents_document_unknown (state = 'unknown'): Agents whose document we failed to read
select count(*) from chain.registration
join finding.probe on hash = uri_hash and kind = 'document'
where chain_id = :chain and :which;

-- figure agents_document_never_asked: Agents whose document was never asked for
select count(*) from chain.registration
where chain_id = :chain and uri_hash is not null and not exists (
    select from finding.probe where hash = uri_hash and kind = 'document' and state is not null);

-- figure agents_without_uri: Agents with no URI
select count(*) from chain.registration where chain_id = :chain and uri_hash is null;
