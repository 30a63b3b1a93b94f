-- figure documents_asked (exists): Distinct documents asked for
-- figure documents_never_asked (not exists): Distinct documents never asked for
select count(*)
from (select distinct uri_hash from chain.registration where chain_id = :chain and uri_hash is not null) named
where :which (
    select from finding.probe where hash = named.uri_hash and kind = 'document' and asked_at is not null);

-- figure agents_document_onchain (state = 'onchain'): Agents whose document is on chain
-- figure agents_document_answered (state = 'answered'): … was served
-- figure agents_document_paywalled (state = 'paywalled'): … is behind a paywall
-- figure agents_document_gone (state = 'gone'): … is gone
-- figure agents_document_refused (state = 'refused'): … was refused to us
-- figure agents_document_nohost (state = 'nohost'): … has no host
-- figure agents_document_malformed (state = 'malformed'): … has a malformed URI
-- figure agents_document_not_contacted (state = 'not_contacted'): … is where we do not go
-- figure agents_document_unknown (state = 'unknown'): … we failed to read
select count(*) from chain.registration
join finding.probe on hash = uri_hash and kind = 'document'
where chain_id = :chain and :which;

-- figure agents_document_never_asked: … was never asked for
select count(*) from chain.registration
where chain_id = :chain and uri_hash is not null and not exists (
    select from finding.probe where hash = uri_hash and kind = 'document' and state is not null);

-- figure agents_without_uri: Agents with no URI
select count(*) from chain.registration where chain_id = :chain and uri_hash is null;
