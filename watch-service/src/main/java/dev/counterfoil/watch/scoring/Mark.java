package dev.counterfoil.watch.scoring;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Trail;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far an agent's events have been read, and as the index stood when. The columns of {@code watch.agent} say more. */
record Mark(
        boolean scored,
        boolean behind,
        @Nullable Instant historySince,
        @Nullable Instant newsFrom,
        long wallets,
        long revision,
        long events,
        long position) {
    static final long START = -1;
    static final Mark UNSEEN = new Mark(false, false, null, null, 0, 0, 0, START);

    /** When wallets are first watched, so much of their past is still worth an alert. */
    private static final Duration STILL_NEWS = Duration.ofDays(1);

    static Map<String, Mark> of(SqlClient client, List<Subject> subjects) {
        Map<String, Mark> marks = new HashMap<>();
        await(Sql.of("select * from watch.agent where subject = any($1)")
                        .column(subjects, Subject::key)
                        .list(client, row -> row))
                .forEach(row -> marks.put(
                        row.getString("subject"),
                        new Mark(
                                row.getBoolean("scored"),
                                row.getValue("behind_since") != null,
                                Sql.nullable(row, "history_since", Sql::time),
                                Sql.nullable(row, "news_from", Sql::time),
                                row.getLong("wallets"),
                                row.getLong("revision"),
                                row.getLong("events"),
                                row.getLong("position"))));
        return marks;
    }

    /** Where to read on from. A reading that is under way is finished first, or a long backfill would never let one end. */
    Mark facing(Trail trail, Instant now) {
        if (!trail.complete()) {
            return new Mark(false, false, historySince, newsFrom, wallets, revision, events, position);
        }
        boolean sameWallets = newsFrom != null && wallets == trail.wallets();
        Instant news = sameWallets ? newsFrom : now.minus(STILL_NEWS);
        if (position == START || !sameWallets || (!behind && revision != trail.revision())) {
            boolean nothingToRead = scored && !behind && sameWallets && position == START && trail.newest() == START;
            return new Mark(scored, !nothingToRead, trail.since(), news, trail.wallets(), trail.revision(), 0, START);
        }
        boolean due = behind || !scored || trail.newest() > position;
        Instant since = revision == trail.revision() ? trail.since() : historySince;
        return new Mark(scored, due, since, news, wallets, revision, events, position);
    }

    /** After reading up to a position. At the end, it is behind again if events have turned up in what was read. */
    Mark readTo(long reached, long eventsSoFar, boolean end, Trail trail) {
        if (end && revision != trail.revision()) {
            return new Mark(scored, true, historySince, newsFrom, wallets, revision, 0, START);
        }
        return new Mark(scored || end, !end, historySince, newsFrom, wallets, revision, eventsSoFar, reached);
    }

    boolean isNews(Instant paidAt) {
        return !paidAt.isBefore(Objects.requireNonNull(newsFrom));
    }
}
