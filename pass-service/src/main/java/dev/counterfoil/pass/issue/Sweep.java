package dev.counterfoil.pass.issue;

import dev.counterfoil.core.pass.PassDefinition;
import dev.counterfoil.index.Roster;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the agents whose checks must be taken again, by comparing a hash of each one's sources with the hash that they
 * were last taken from. It follows no feed and needs no message, so no crash, reorg or rebuild can make it miss a change.
 */
final class Sweep {
    static final int MOST = 4000;

    /**
     * While a Pass holds, one more payment in character changes nothing, so only its day counts. An agent that has a
     * Pass and has changed comes first, since that may call for a revocation. Everything is read in one snapshot.
     */
    private static final String DUE = "with " + Roster.TABLES + ", " + Roster.acted("$3", "$8", "$9") + """
            , wallets as materialized (
                select r.*, f.block freeze_block, b.measured_at blast_at, b.block blast_block, b.unlimited_to_keys,
                       b.changed_at < $3 or approver.wallet is not null blast_behind, sender.wallet is not null watch_behind,
                       b.searched_since <= b.block_time - $10::bigint * interval '1 second' blast_searched
                from roster r left join freeze_event f using (wallet)
                left join approver using (wallet) left join sender using (wallet)
                left join blast.wallet b
                    on b.chain_id = $1 and b.wallet = r.wallet and b.operator_id = coalesce(r.operator_id, 0)),
            covered as (
                select subject, agent_id, bit_xor(hash_record_extended((wallet, owned_from, owner, freeze_block, blast_at,
                           unlimited_to_keys, blast_behind is true, blast_searched, watch_behind), 0)) hash
                from wallets group by subject, agent_id),
            compared as (
                select subject, a.operator_id former_operator, a.revision, a.fingerprint seen, a.due_at, a.checked_at, a.signed,
                       c.subject is not null covered, c.agent_id, e.sub, e.published_at is not null published,
                       hash_record_extended(($2::text, c.hash, e.published_at, w.scored, w.present_wallets, w.history_since,
                           w.behind_since < $3 is true, w.last_level, w.last_in_dollars, w.last_line_at, w.open_incidents,
                           w.last_incident_at,
                           case when a.holds then date_trunc('day', w.last_payment_at, 'UTC') else w.last_payment_at end), 0) fingerprint
                from covered c full join (select * from pass.agent where chain_id = $1) a using (subject)
                left join watch.agent w using (subject)
                left join pass.enrolment e using (agent_id)),
            due as (
                select *, (not covered or seen <> fingerprint) is true changed from compared
                where (agent_id is null or sub is not null)
                  and (not covered or seen is distinct from fingerprint or due_at <= $4 or checked_at < $5 or ($6 and not signed))
                order by changed desc, checked_at nulls first limit $7)
            select d.subject, d.revision, d.fingerprint, d.changed, d.covered, d.sub, d.published, d.agent_id, a.freezes,
                   coalesce(r.operator_id, d.former_operator) operator_id, r.token_id, r.level, r.owner, r.wallet,
                   r.freeze_block, r.blast_at, r.blast_block, r.unlimited_to_keys, r.blast_behind, r.blast_searched,
                   w.scored, w.present_wallets, w.history_since, w.last_payment_at, w.last_level, w.last_line_at,
                   w.last_in_dollars, w.open_incidents, w.last_incident_at, r.watch_behind or w.behind_since < $3 watch_behind,
                   (select position from watch.standing_score where subject = d.subject order by position desc limit 1)
                       < r.owned_from inherited
            from due d left join wallets r using (subject) left join watch.agent w using (subject)
            left join pass.agent a using (subject)
            order by d.changed desc, d.checked_at nulls first""";

    private Sweep() {}

    /** Up to {@link #MOST} agents. With {@code signing}, one whose Pass was issued in shadow is among them. */
    static Uni<List<Due>> find(
            Pool pool, long chainId, Sources sources, boolean signing, Instant now, @Nullable Instant demanded) {
        Sql due = Sql.of(DUE)
                .with(chainId, sources.stamp(now), now.minus(PassDefinition.UNREAD_FOR), now)
                .with(Objects.requireNonNullElse(demanded, Instant.EPOCH), signing, MOST)
                .with(
                        sources.approvalsWaitAfter(now),
                        sources.paymentsWaitAfter(),
                        PassDefinition.APPROVALS_SEARCHED_FOR.toSeconds());
        // It reads whole tables, which hashing does best whatever their statistics say, and compiling it would take
        // longer.
        return Sql.transaction(pool, transaction -> transaction
                        .query("set local jit = off; set local plan_cache_mode = force_custom_plan;"
                                + " set local enable_nestloop = off; set local work_mem = '64MB'")
                        .execute()
                        .chain(() -> due.list(transaction, row -> row)))
                .map(rows -> rows.stream()
                        .collect(Collectors.groupingBy(
                                row -> row.getString("subject"), LinkedHashMap::new, Collectors.toList()))
                        .values()
                        .stream()
                        .map(Due::new)
                        .toList());
    }
}
