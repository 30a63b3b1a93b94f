package dev.counterfoil.indexer.claims;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one row of {@code finding.claim} for each indexed feedback that has a URI. A row goes when its feedback does;
 * its verdicts stay in the ledger, and are found again if the feedback returns.
 */
@Singleton
class Intake {
    private static final int AT_ONCE = 2000;

    private static final String STATE = """
            select c.epoch, c.seq, c.epoch = s.epoch same_epoch,
                   (select backfilled from chain.registry_state where chain_id = $1) backfilled,
                   (select min(block) from chain.rewind where chain_id = $1 and seq > s.seq) rewound_to,
                   (select max(serial) from chain.feedback where chain_id = $1 and uri <> '') > coalesce(s.serial, 0) behind
            from chain.cursor c left join finding.claim_cursor s using (chain_id) where chain_id = $1""";

    /** The rows and the cursor are one statement. A claim seen again is due only if something may have changed. */
    private static final String TAKE = """
            with page as (
                select CLAIM_ID id, serial, block, log_index from chain.feedback f
                where chain_id = $1 and uri <> ''
                  and serial > coalesce((select serial from finding.claim_cursor where chain_id = $1), 0)
                order by serial limit $2),
            taken as (
                insert into finding.claim as c (id, chain_id, block, log_index, lane)
                select distinct on (id) id, $1, block, log_index, $3 from page order by id, serial desc
                on conflict (id) do update
                set block = excluded.block, log_index = excluded.log_index, due_at = default, turn = default
                where (c.block, c.log_index) <> (excluded.block, excluded.log_index) or c.misses > 0 or c.outcome is null)
            insert into finding.claim_cursor (chain_id, serial) select $1, max(serial) from page having count(*) > 0
            on conflict (chain_id) do update set serial = excluded.serial""".replace("CLAIM_ID", Agenda.CLAIM_ID);

    private static final String DROP_VANISHED = """
            with page as (
                select id, block, log_index from finding.claim where chain_id = $1 and (block, log_index) > ($2, $3)
                order by block, log_index limit $4),
            dropped as (
                delete from finding.claim where id = any(array(
                    select id from finding.claim where id = any(array(
                        select id from page where id is distinct from (
                            select CLAIM_ID from chain.feedback f
                            where (chain_id, block, log_index) = ($1, page.block, page.log_index))))
                    order by id for update)))
            select block, log_index from page order by block desc, log_index desc limit 1""".replace("CLAIM_ID", Agenda.CLAIM_ID);

    private final SweepSession session;

    private record State(
            UUID epoch, long seq, boolean rebuilt, @Nullable Long rewoundTo, boolean behind) {}

    private record Place(long block, int logIndex) {}

    Intake(SweepSession session) {
        this.session = session;
    }

    /** Takes in a page of new feedback, or else allows for a reorg or a rebuild. Gives whether it did anything. */
    boolean step(long chainId) {
        Optional<State> known = await(Sql.of(STATE).with(chainId).first(session.client(), Intake::state));
        if (known.isEmpty()) {
            return false;
        }
        State state = known.get();
        if (state.behind()) {
            await(Sql.of(TAKE).with(chainId, AT_ONCE, Lanes.INLINE).run(session.client()));
            return true;
        } else if (state.rebuilt()) {
            dropVanished(chainId, -1);
            makeDue(Sql.of(due("chain_id = $1 and outcome = 'true' and misses > 0"))
                    .with(chainId));
        } else if (state.rewoundTo() != null) {
            dropVanished(chainId, state.rewoundTo());
            makeDue(Sql.of(due("payment_chain = $1 and payment_block > $2")).with(chainId, state.rewoundTo()));
        } else {
            return false;
        }
        // A crash before this does the same work again.
        await(Sql.of("""
                        insert into finding.claim_cursor (chain_id, epoch, seq) values ($1, $2, $3)
                        on conflict (chain_id) do update set epoch = $2, seq = $3""").with(chainId, state.epoch(), state.seq()).run(session.client()));
        return true;
    }

    /** Until an index that began again has read the whole registry, a missing feedback may only be late. */
    private static State state(Row row) {
        boolean sameEpoch = Boolean.TRUE.equals(row.getBoolean("same_epoch"));
        return new State(
                row.getUUID("epoch"),
                row.getLong("seq"),
                !sameEpoch && Boolean.TRUE.equals(row.getBoolean("backfilled")),
                sameEpoch ? row.getLong("rewound_to") : null,
                Boolean.TRUE.equals(row.getBoolean("behind")));
    }

    private void dropVanished(long chainId, long afterBlock) {
        Optional<Place> after = Optional.of(new Place(afterBlock, Integer.MAX_VALUE));
        while (after.isPresent()) {
            after = await(Sql.of(DROP_VANISHED)
                    .with(chainId, after.get().block(), after.get().logIndex(), AT_ONCE)
                    .first(session.client(), row -> new Place(row.getLong("block"), row.getInteger("log_index"))));
        }
    }

    private void makeDue(Sql update) {
        await(update.run(session.client()));
    }

    private static String due(String condition) {
        return """
                update finding.claim set due_at = default, turn = default
                where id = any(array(select id from finding.claim where %s order by id for update))""".formatted(condition);
    }
}
