package dev.counterfoil.indexer.audit;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.registry.RegistryLogs;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.platform.database.Sql;
import java.util.Objects;
import org.jboss.logging.Logger;

/**
 * Finds events that must exist and are not stored. Agents are numbered from 0 and each client's feedback from 1, without
 * a break; and whatever names an agent, a feedback or a validation request shows that it exists.
 */
final class Gaps {
    /** The evidence is sought in blocks $2 to $3. The registries begin at block $4. */
    private static final String JUDGE = """
            with agents(token_id, block) as (
                select token_id - 1, block from chain.registry_event
                where chain_id = $1 and block between $2 and $3 and kind = 'registered' and token_id > 0
                union select token_id, block from chain.registry_event where chain_id = $1 and block between $2 and $3
                union select token_id, block from chain.feedback where chain_id = $1 and block between $2 and $3
                union select registry_agents - 1, block from (%s) counted
                where block between $2 and $3 and registry_agents > 0),
            feedback(token_id, client, feedback_index, block) as (
                select token_id, client, feedback_index - 1, block from chain.feedback
                where chain_id = $1 and block between $2 and $3
                union all select token_id, client, feedback_index, block from chain.feedback_revocation
                where chain_id = $1 and block between $2 and $3
                union all select token_id, client, feedback_index, block from chain.feedback_response
                where chain_id = $1 and block between $2 and $3),
            missing(kind, from_block, to_block) as (
                select 'registration', (
                    select block from chain.registration where chain_id = $1 and token_id < a.token_id
                    order by token_id desc limit 1), block
                from agents a
                where not exists (select from chain.registration where chain_id = $1 and token_id = a.token_id offset 0)
                union all
                select 'registration', block, block from chain.registry_event mint
                where chain_id = $1 and block between $2 and $3 and kind = 'transfer' and actor = $5 and not exists (
                    select from chain.registry_event
                    where chain_id = $1 and token_id = mint.token_id and block = mint.block and kind = 'registered'
                    offset 0)
                union all
                select 'feedback', coalesce(
                    (select block from chain.feedback
                     where chain_id = $1 and token_id = f.token_id and client = f.client
                       and feedback_index < f.feedback_index
                     order by feedback_index desc limit 1),
                    (select block from chain.registration where chain_id = $1 and token_id = f.token_id)), block
                from feedback f
                where feedback_index > 0 and not exists (
                    select from chain.feedback
                    where chain_id = $1 and token_id = f.token_id and client = f.client
                      and feedback_index = f.feedback_index
                    offset 0)
                union all
                select 'validation_request',
                    (select block from chain.registration where chain_id = $1 and token_id = v.token_id), block
                from chain.validation_response v
                where chain_id = $1 and block between $2 and $3 and not exists (
                    select from chain.validation_request where chain_id = $1 and request_hash = v.request_hash offset 0)),
            found as (
                select kind, least(min(coalesce(from_block, $4)), to_block) from_block, to_block from missing
                group by kind, to_block),
            closed as (
                delete from chain.registry_gap g
                where chain_id = $1 and to_block between $2 and $3
                  and not exists (select from found where kind = g.kind and to_block = g.to_block)
                returning 1),
            opened as (
                insert into chain.registry_gap as g (chain_id, kind, from_block, to_block) select $1, * from found
                on conflict (chain_id, to_block, kind) do update set from_block = excluded.from_block
                where g.from_block <> excluded.from_block
                returning 1)
            select (select count(*) from closed) + (select count(*) from opened)""".formatted(Gaps.LAST_COUNT);

    /** The newest reading of the registry's counter that no reorg has since put in doubt. */
    static final String LAST_COUNT = """
            select p.id, p.block, p.registry_agents, p.measured_at
            from finding.population_check p join chain.cursor using (chain_id, epoch, rewinds)
            where chain_id = $1 and registry_agents is not null order by measured_at desc limit 1""";

    private Gaps() {}

    /** Brings up to date the gaps whose evidence lies in these blocks. */
    static void judge(Commit commit, Registry registry, long from, long to) {
        Sql judge = commit.sql(JUDGE).with(from, to, registry.firstBlock(), Address.ZERO);
        if (commit.list(judge, row -> row.getLong(0)).get(0) > 0) {
            commit.changed(Topics.REGISTRY, Topics.ANY);
        }
    }

    /** Stores what a later reading of the range brought, and gives the number of events that had been left out. */
    static int recover(Commit commit, Plan plan, Range range, RegistryLogs logs) {
        int recovered = logs.store(commit);
        if (recovered > 0) {
            commit.run(commit.sql("update chain.cursor set recovered = recovered + $2 where chain_id = $1")
                    .with(recovered));
            Logger.getLogger(Gaps.class)
                    .warnf(
                            "%s: a node had left out %d registry events in blocks %d to %d; they are now stored",
                            plan.profile().name(), recovered, range.from(), range.to());
            // Blocks that have not been searched yet will be, once all that comes before them is in.
            long searched = commit.list(
                            commit.sql("select audited_to from chain.cursor where chain_id = $1"),
                            row -> row.getLong(0))
                    .get(0);
            judge(commit, Objects.requireNonNull(plan.registry()), range.from(), Math.min(searched, range.to()));
        }
        return recovered;
    }
}
