-- Names the claim that a feedback makes. It leaves out the block, so it survives a rebuild and a reorg that mines the
-- same transaction again, and takes in the transaction, so another feedback with the same index is another claim.
-- A URI can run to megabytes, and every list computes this, so only its length and its beginning count.
create function finding.claim_id(
    chain_id bigint, tx_hash bytea, token_id numeric, client bytea, feedback_index numeric, hash bytea, uri bytea
) returns bytea language sql immutable parallel safe
return sha256(int8send(chain_id) || tx_hash || client || hash
              || numeric_send(trunc(token_id)) || numeric_send(trunc(feedback_index))
              || int4send(octet_length(uri)) || substring(uri for 4096));

-- Each feedback that has a URI: when to check it next, and the gist of the verdict that stands. The verdicts are in
-- ledger.indexer_record under the subject 'claim:' and the id in hex. Emptying this table and claim_cursor loses none.
create table finding.claim (
    chain_id        bigint not null,
    block           bigint not null,
    -- Changes with every write. A check that began under an earlier turn is thrown away.
    turn            bigint not null default nextval('maintenance.serial'),
    due_at          timestamptz not null default 'epoch',
    -- When the newest check began, and when and at which indexed block a check last gave the verdict that stands.
    checked_at      timestamptz,
    confirmed_at    timestamptz,
    confirmed_block bigint,
    -- The record of the verdict that stands, and of a later check that could not finish.
    verdict_id      uuid,
    setback_id      uuid,
    log_index       integer not null,
    -- Checks in a row that settled nothing.
    misses          integer not null default 0,
    -- A reorg could still change the verdict.
    provisional     boolean not null default false,
    id              bytea primary key,
    -- What a check waits for: a host, a chain's node or nothing. Each lane is worked through apart from the others.
    lane            text collate "C" not null,
    outcome         text check (outcome in ('true', 'false', 'no_claim', 'unknown')),
    first_outcome   text,
    -- The transaction that the document cites, and where it was found.
    payment_chain   bigint,
    payment_tx      bytea,
    payment_block   bigint,
    -- Set when the rater paid the agent before rating: the transfer's log (-1 for the native coin), and when it rated.
    paid_log        bigint,
    rated_at        timestamptz
);
create index on finding.claim (due_at);
create index on finding.claim (lane, due_at);
create index on finding.claim (chain_id, block, log_index);
create index on finding.claim (chain_id, outcome, confirmed_at);
create index on finding.claim (chain_id, confirmed_at) where outcome <> first_outcome;
create index on finding.claim (payment_chain, payment_tx) where payment_tx is not null;
create index on finding.claim (payment_chain, payment_block) where payment_block is not null;
create index on finding.claim (payment_chain, payment_tx, paid_log, rated_at, chain_id, block, log_index)
    where paid_log is not null;

-- Later checks that gave the same verdict as a record.
create table finding.claim_repeat (
    record_id  uuid primary key,
    repeats    bigint not null,
    last_at    timestamptz not null,
    last_block bigint not null
) with (fillfactor = 70);

-- How far each chain's feedback has been taken in, and the state of chain.cursor at which reorgs were last allowed for.
create table finding.claim_cursor (
    chain_id bigint primary key,
    serial   bigint not null default 0,
    epoch    uuid,
    seq      bigint not null default 0
) with (fillfactor = 20);

grant select, insert, update, delete on finding.claim, finding.claim_repeat, finding.claim_cursor to counterfoil_indexer;
grant select on finding.claim, finding.claim_repeat, finding.claim_cursor to counterfoil_status;
