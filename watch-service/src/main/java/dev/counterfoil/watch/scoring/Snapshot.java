package dev.counterfoil.watch.scoring;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Trail;
import dev.counterfoil.index.Trails;
import dev.counterfoil.index.Trails.Tip;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.watch.standing.Moment;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is due of some agents, read at one moment of the index. Only so can a payment's absence prove a reorg.
 *
 * @param stretches as many as one round has room for
 * @param waiting the new marks of the agents that have no stretch, where those differ from the old
 */
record Snapshot(Tip tip, List<Stretch> stretches, Map<Subject, Mark> waiting) {
    /** This bounds a round's memory and the size of its transaction. */
    private static final int MOST_EVENTS = 20_000;

    private static final int MOST_STORED = 2 * MOST_EVENTS;

    private record Due(Subject subject, Trail trail, Mark mark) {}

    /** Blocks. Throws {@link Rounds.Rewound} if the index has lost blocks since {@code followed}. */
    static Snapshot take(Pool pool, Tip followed, List<Subject> subjects) {
        return Moment.read(pool, client -> read(client, followed, subjects));
    }

    private static Snapshot read(SqlClient client, Tip followed, List<Subject> subjects) {
        var index = new Trails(client, subjects.get(0).chainId());
        Tip tip = await(index.tip())
                .filter(now -> now.epoch().equals(followed.epoch()) && now.rewindSeq() == followed.rewindSeq())
                .orElseThrow(Rounds.Rewound::new);
        List<Trail> trails =
                await(index.of(subjects.stream().map(Subject::agent).toList()));
        Map<String, Mark> marks = Mark.of(client, subjects);
        List<Due> due = new ArrayList<>();
        Map<Subject, Mark> waiting = new LinkedHashMap<>();
        for (int at = 0; at < subjects.size(); at++) {
            Subject subject = subjects.get(at);
            Mark was = marks.getOrDefault(subject.key(), Mark.UNSEEN);
            Mark mark = was.facing(trails.get(at), tip.freshAt());
            if (mark.behind()) {
                due.add(new Due(subject, trails.get(at), mark));
            }
            if (!mark.equals(was)) {
                waiting.put(subject, mark);
            }
        }
        // A new payment must not wait for someone else's whole history.
        due.sort(Comparator.comparing(
                each -> !each.mark().scored() || each.mark().position() == Mark.START));
        List<Stretch> stretches = due.isEmpty() ? List.of() : stretches(index, tip, due);
        stretches.forEach(stretch -> waiting.remove(stretch.subject()));
        return new Snapshot(tip, stretches, waiting);
    }

    private static List<Stretch> stretches(Trails index, Tip tip, List<Due> all) {
        List<Agent> agents = all.stream().map(each -> each.subject().agent()).toList();
        List<Long> after = all.stream()
                .map(each -> Math.max(each.mark().position(), each.trail().start() - 1))
                .toList();
        List<List<Trail.Event>> events = await(index.events(agents, after, MOST_EVENTS));
        List<Long> through =
                new ArrayList<>(events.stream().map(any -> Long.MAX_VALUE).toList());
        if (events.stream().mapToInt(List::size).sum() == MOST_EVENTS) {
            through.set(events.size() - 1, last(last(events)).position());
        }
        List<String> keys = all.stream()
                .limit(events.size())
                .map(each -> each.subject().key())
                .toList();
        List<Stored> stored =
                await(Stored.between(index.client(), keys, after.subList(0, keys.size()), through, MOST_STORED));
        int reached = events.size();
        if (stored.size() == MOST_STORED) {
            reached = last(stored).agent() + 1;
            through.set(reached - 1, last(stored).position());
        }
        Map<Integer, List<Stored>> scores = stored.stream().collect(Collectors.groupingBy(Stored::agent));
        Map<String, Buffer> habits = habits(index.client(), all.subList(0, reached));
        return IntStream.range(0, reached)
                .mapToObj(at -> stretch(
                        all.get(at),
                        habits.get(keys.get(at)),
                        events.get(at),
                        scores.getOrDefault(at, List.of()),
                        through.get(at),
                        tip))
                .toList();
    }

    private static Stretch stretch(
            Due due, @Nullable Buffer habits, List<Trail.Event> read, List<Stored> stored, long through, Tip tip) {
        List<Trail.Event> events =
                read.stream().takeWhile(event -> event.position() <= through).toList();
        boolean end = through == Long.MAX_VALUE;
        long lastEvent = events.isEmpty() ? due.mark().position() : last(events).position();
        // Lost scores can lie above the newest block, where events are still to come.
        long reached = end ? lastEvent : Math.min(through, Counterparty.position(tip.block() + 1, -1));
        return new Stretch(due.subject(), due.trail(), due.mark(), habits, events, stored, reached, end);
    }

    private static Map<String, Buffer> habits(SqlClient client, List<Due> due) {
        Map<String, Buffer> saved = new HashMap<>();
        List<Due> begun = due.stream()
                .filter(each -> each.mark().position() != Mark.START)
                .toList();
        await(Sql.of("select * from watch.habits where subject = any($1)")
                        .column(begun, each -> each.subject().key())
                        .list(client, row -> row))
                .forEach(row ->
                        saved.put(row.getString("subject"), row.getDelegate().getBuffer("saved")));
        return saved;
    }

    private static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }
}
