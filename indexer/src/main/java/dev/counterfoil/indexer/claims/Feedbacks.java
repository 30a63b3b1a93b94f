package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.claims.Outcome;
import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Binding;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads feedback with the verdicts that stand. Cursors are log positions. */
@Singleton
class Feedbacks {
    /** A page that is filtered by outcome looks at no more feedback than this, and so may be short. */
    private static final int MOST_EXAMINED = 10_000;

    /**
     * The event {@code e} is about the feedback {@code f}. A registry that was reset uses an index again, so the event
     * must also come before the next feedback that has it.
     */
    private static final String ABOUT = """
            (e.chain_id, e.token_id, e.client, e.feedback_index) = (f.chain_id, f.token_id, f.client, f.feedback_index)
            and (e.block, e.log_index) > (f.block, f.log_index)
            and coalesce(e.block * 1000000 + e.log_index < (
                select min(n.block * 1000000 + n.log_index) from chain.feedback n
                where (n.chain_id, n.token_id, n.client, n.feedback_index)
                    = (f.chain_id, f.token_id, f.client, f.feedback_index)
                  and n.block * 1000000 + n.log_index > f.block * 1000000 + f.log_index), true)""";

    /** Strings can run to megabytes, and the fence keeps less than is read of them here. */
    private static final String VIEW = """
            select f.token_id, f.client, f.feedback_index, f.value, f.value_decimals, f.hash, f.block, f.log_index,
                   f.tx_hash, substring(f.tag1 for 1024) tag1, substring(f.tag2 for 1024) tag2,
                   substring(f.endpoint for 1024) endpoint, substring(f.uri for 1024) uri,
                   case when f.uri <> '' then CLAIM_ID end claim_id,
                   exists (select from chain.feedback_revocation e where ABOUT) revoked,
                   (select count(*) from chain.feedback_response e where ABOUT) responses, VERDICT
            from (select * from chain.feedback f where CHOSEN) f
            left join lateral (select * from finding.claim where id = CLAIM_ID limit 1) c on true
            order by f.block, f.log_index""".replace("ABOUT", ABOUT).replace("VERDICT", VerdictView.COLUMNS);

    private static final String OF_AGENT = """
            chain_id = $1 and token_id = $2 and (block, log_index) > ($3, $4) and (block, log_index) <= ($5, $6)
            and CLIENT
            and ($8::text is null or (select outcome from finding.claim where id = CLAIM_ID) = $8)
            order by block, log_index limit $9""";

    private static final String ANY_CLIENT = view(OF_AGENT.replace("CLIENT", "$7::bytea is null"));
    private static final String ONE_CLIENT = view(OF_AGENT.replace("CLIENT", "client = $7"));
    private static final String ONE = view("(chain_id, block, log_index) = ($1, $2, $3)");

    private static final String RESPONSES = """
            select e.responder, substring(e.uri for 1024) uri, e.hash, e.block, e.log_index, e.tx_hash
            from chain.feedback f, lateral (
                select * from chain.feedback_response e where ABOUT and (e.block, e.log_index) > ($4, $5)
                order by e.block, e.log_index limit $6) e
            where (f.chain_id, f.block, f.log_index) = ($1, $2, $3) order by e.block, e.log_index""".replace("ABOUT", ABOUT);

    private final Pool pool;

    record Filter(
            long chainId,
            BigInteger agentId,
            @Nullable Address client,
            @Nullable Outcome outcome) {}

    /** Where a log is. */
    record Place(long block, int logIndex) {
        static final Place START = new Place(-1, 0);
        static final Place END = new Place(Long.MAX_VALUE, 0);

        static Place ofCursor(String cursor) {
            long position = Long.parseLong(cursor);
            long block = Binding.blockOf(position);
            return new Place(block, (int) (position - Counterparty.position(block, 0)));
        }

        String cursor() {
            return Long.toString(Counterparty.position(block, logIndex));
        }
    }

    Feedbacks(Pool pool) {
        this.pool = pool;
    }

    /** Oldest first. */
    Uni<Page<FeedbackView>> of(Filter filter, Place after, int size) {
        return reach(filter, after).chain(reach -> Sql.of(filter.client() == null ? ANY_CLIENT : ONE_CLIENT)
                .with(filter.chainId(), filter.agentId(), after.block(), after.logIndex())
                .with(reach.block(), reach.logIndex(), filter.client(), filter.outcome(), size + 1)
                .list(pool, FeedbackView::of)
                .map(rows -> rows.size() <= size && !reach.equals(Place.END)
                        ? new Page<>(rows, reach.cursor())
                        : Page.of(rows, size, row -> new Place(row.block(), row.logIndex()).cursor())));
    }

    Uni<Optional<FeedbackView>> at(long chainId, Place place) {
        return Sql.of(ONE).with(chainId, place.block(), place.logIndex()).first(pool, FeedbackView::of);
    }

    /** Oldest first. */
    Uni<Page<FeedbackView.Response>> responses(long chainId, Place feedback, Place after, int size) {
        return Sql.of(RESPONSES)
                .with(chainId, feedback.block(), feedback.logIndex(), after.block(), after.logIndex(), size + 1)
                .list(pool, FeedbackView.Response::of)
                .map(rows -> Page.of(rows, size, row -> new Place(row.block(), row.logIndex()).cursor()));
    }

    /** Whether the registries have been read from their first block, with no gap left open. */
    Uni<Boolean> isComplete(long chainId) {
        return Sql.of("select exists (select from chain.registry_state where chain_id = $1 and complete)")
                .with(chainId)
                .one(pool, row -> row.getBoolean(0));
    }

    /** The last feedback that a page may look at. */
    private Uni<Place> reach(Filter filter, Place after) {
        if (filter.outcome() == null) {
            return Uni.createFrom().item(Place.END);
        }
        return Sql.of("""
                        select block, log_index from chain.feedback
                        where chain_id = $1 and token_id = $2 and (block, log_index) > ($3, $4)
                        order by block, log_index offset $5 limit 1""")
                .with(filter.chainId(), filter.agentId(), after.block(), after.logIndex(), MOST_EXAMINED - 1)
                .first(pool, row -> new Place(row.getLong("block"), row.getInteger("log_index")))
                .map(last -> last.orElse(Place.END));
    }

    private static String view(String chosen) {
        return VIEW.replace("CHOSEN", chosen).replace("CLAIM_ID", Agenda.CLAIM_ID);
    }
}
