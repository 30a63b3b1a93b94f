package dev.counterfoil.indexer.claims;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Columns;
import dev.counterfoil.indexer.store.Horizon;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which claims are due. Every write of several rows locks them in the order of their ids, so none deadlocks. */
@Singleton
class Agenda {
    /** The id of the claim that the feedback {@code f} makes. */
    static final String CLAIM_ID =
            "finding.claim_id(f.chain_id, f.tx_hash, f.token_id, f.client, f.feedback_index, f.hash, f.uri)";

    private static final int DEMANDED_AT_ONCE = 5000;

    /** Hops from lane to lane along the index, so a lane costs one look however long it is. */
    private static final String DUE_LANES = """
            with recursive first as (
                (select lane, due_at from finding.claim where lane > $1 and lane < $2 order by lane, due_at limit 1)
                union all
                select next.* from first, lateral (
                    select lane, due_at from finding.claim where lane > first.lane and lane < $2
                    order by lane, due_at limit 1) next)
            select lane from first where due_at <= $3 limit $4""";

    /** Stops once the URIs add up to the longest that is read. */
    private static final String DUE_CLAIMS = """
            select id, turn, misses, provisional, chain_id, block, log_index, token_id, client, feedback_index, tx_hash,
                   hash, head, case when size <= $4 then uri end uri
            from (
                select c.*, f.*, (select block from chain.cursor where chain_id = c.chain_id) head,
                       sum(least(size, $4)) over (rows between unbounded preceding and 1 preceding) size_before
                from (select id, turn, misses, provisional, chain_id, block, log_index from finding.claim
                      where lane = $1 and due_at <= $2 order by due_at limit $3) c
                left join lateral (
                    select token_id, client, feedback_index, tx_hash, hash, uri, octet_length(uri) size
                    from chain.feedback f
                    where (f.chain_id, f.block, f.log_index) = (c.chain_id, c.block, c.log_index) and CLAIM_ID = c.id
                    limit 1) f on true) due
            where coalesce(size_before, 0) < $4""".replace("CLAIM_ID", CLAIM_ID);

    private final Pool pool;
    private final SweepSession session;
    private final Horizon horizon;

    /** The claim is null while its feedback is not in the index, as during a rebuild. */
    record Due(Claim.Ticket ticket, @Nullable Claim claim) {}

    Agenda(Pool pool, SweepSession session, Horizon horizon) {
        this.pool = pool;
        this.session = session;
        this.horizon = horizon;
    }

    /** One look at an index, however many lanes there are. */
    boolean anyDue() {
        return await(Sql.of("select min(due_at) <= $1 from finding.claim")
                .with(dueBy())
                .one(session.client(), row -> Boolean.TRUE.equals(row.getBoolean(0))));
    }

    /** The lanes of one kind that have a claim due, in order, beginning past {@code after}. */
    List<String> dueLanes(String kind, String after, int most) {
        return await(Sql.of(DUE_LANES)
                .with(after, kind + Character.toString(Character.MAX_CODE_POINT), dueBy(), most)
                .list(session.client(), row -> row.getString("lane")));
    }

    /** New claims first, then those that have been due longest. */
    List<Due> due(String lane, int most) {
        return await(
                Sql.of(DUE_CLAIMS).with(lane, dueBy(), most, Claim.LONGEST_URI).list(session.client(), Agenda::due));
    }

    void move(List<Result.Moved> moves) {
        if (!moves.isEmpty()) {
            await(Sql.of(guarded("text", "lane = value"))
                    .column(moves, move -> move.ticket().id())
                    .column(moves, move -> move.ticket().turn())
                    .column(moves, Result.Moved::lane)
                    .run(session.client()));
        }
    }

    void putOff(List<Result.PutOff> claims) {
        Instant now = Instant.now();
        if (!claims.isEmpty()) {
            await(Sql.of(guarded("timestamptz", "due_at = value, misses = misses + 1"))
                    .column(claims, claim -> claim.ticket().id())
                    .column(claims, claim -> claim.ticket().turn())
                    .column(
                            claims,
                            claim -> now.plus(Schedule.retry(claim.ticket().misses())))
                    .run(session.client()));
        }
    }

    /** Makes a page of claims due, unless checked since the demand. Gives the page's last id, or empty past the end. */
    Optional<Bytes32> demand(Instant demanded, Bytes32 after) {
        return await(Sql.of("""
                        with page as (select id, checked_at from finding.claim where id > $2 order by id limit $3 for update),
                        made_due as (
                            update finding.claim set due_at = least(due_at, $1), turn = default
                            where id = any(array(select id from page where checked_at is null or checked_at < $1)))
                        select id from page order by id desc limit 1""")
                .with(demanded, after, DEMANDED_AT_ONCE)
                .first(session.client(), row -> Sql.word(row, "id")));
    }

    /** Puts an agent's claims at the front of their lanes. Gives how many there are that have been taken in. */
    Uni<Integer> demand(long chainId, BigInteger agentId) {
        return Sql.of("""
                        update finding.claim set due_at = default, turn = default where id = any(array(
                            select id from finding.claim where id = any(array(
                                select CLAIM_ID from chain.feedback f where chain_id = $1 and token_id = $2 and uri <> ''))
                            order by id for update))""".replace("CLAIM_ID", CLAIM_ID)).with(chainId, agentId).run(pool);
    }

    /** Whether the agent has a claim that is new, or that was demanded and has not been checked since. */
    Uni<Boolean> isWaiting(long chainId, BigInteger agentId) {
        return Sql.of("""
                        select exists (
                            select from chain.feedback f where chain_id = $1 and token_id = $2 and uri <> ''
                            and coalesce((select due_at from finding.claim where id = CLAIM_ID), 'epoch') = 'epoch')""".replace("CLAIM_ID", CLAIM_ID)).with(chainId, agentId).one(pool, row -> row.getBoolean(0));
    }

    private Instant dueBy() {
        Instant now = Instant.now();
        return now.isBefore(horizon.latest()) ? now : horizon.latest();
    }

    private static String guarded(String type, String assignments) {
        return """
                with locked as (
                    select c.id, value from unnest($1::bytea[], $2::bigint[], $3::%s[]) given(id, turn, value)
                    join finding.claim c using (id, turn) order by c.id for update of c)
                update finding.claim c set turn = default, %s from locked where c.id = locked.id""".formatted(type, assignments);
    }

    private static Due due(Row row) {
        var ticket = new Claim.Ticket(
                Sql.word(row, "id"), row.getLong("turn"), row.getInteger("misses"), row.getBoolean("provisional"));
        if (row.getValue("tx_hash") == null) {
            return new Due(ticket, null);
        }
        var origin = new Claim.Origin(
                row.getLong("chain_id"),
                Columns.whole(row, "token_id"),
                Sql.address(row, "client"),
                Columns.whole(row, "feedback_index"),
                Sql.word(row, "tx_hash"),
                row.getLong("block"),
                row.getInteger("log_index"));
        byte[] uri = Sql.nullable(row, "uri", Sql::bytes);
        return new Due(ticket, new Claim(ticket, origin, row.getLong("head"), Sql.word(row, "hash"), uri));
    }
}
