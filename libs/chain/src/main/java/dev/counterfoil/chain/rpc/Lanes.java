package dev.counterfoil.chain.rpc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** The calls that wait, one queue to a priority. Checks go first; the rest take turns by stride, so none starves. */
final class Lanes {
    /** Requests of one priority. Slow backfill therefore never holds the connections that a check needs. */
    static final int MOST_IN_FLIGHT = 8;

    private final List<Lane> lanes =
            Arrays.stream(Priority.values()).map(Lane::new).toList();
    private long turn;

    private static final class Lane {
        final Priority priority;
        final Deque<Call<?>> waiting = new ArrayDeque<>();
        int inFlight;
        long nextTurn;

        Lane(Priority priority) {
            this.priority = priority;
        }

        boolean ready() {
            while (!waiting.isEmpty() && waiting.getFirst().answer.isDone()) {
                waiting.removeFirst();
            }
            return !waiting.isEmpty() && inFlight < MOST_IN_FLIGHT;
        }
    }

    void add(Call<?> call) {
        lane(call.priority).waiting.addLast(call);
    }

    /** A call to be tried again keeps its place. */
    void putBack(Call<?> call) {
        if (!call.answer.isDone()) {
            lane(call.priority).waiting.addFirst(call);
        }
    }

    /** Whose turn it is. */
    Optional<Priority> next() {
        return lanes.stream()
                .filter(Lane::ready)
                .min(Comparator.comparingLong((Lane lane) -> Math.max(turn, lane.nextTurn))
                        .thenComparing(lane -> lane.priority))
                .map(lane -> lane.priority);
    }

    /** The calls for one request. It counts as in flight until {@link #landed}. */
    List<Call<?>> take(Priority priority, long most) {
        Lane lane = lane(priority);
        var calls = new ArrayList<Call<?>>(List.of(lane.waiting.removeFirst()));
        while (calls.size() < most
                && calls.get(0).batchable()
                && lane.ready()
                && lane.waiting.getFirst().batchable()) {
            calls.add(lane.waiting.removeFirst());
        }
        lane.inFlight++;
        turn = Math.max(turn, lane.nextTurn);
        lane.nextTurn = turn + priority.stride;
        return calls;
    }

    void landed(Priority priority) {
        lane(priority).inFlight--;
    }

    List<Call<?>> waiting() {
        return lanes.stream().flatMap(lane -> lane.waiting.stream()).toList();
    }

    private Lane lane(Priority priority) {
        return lanes.stream()
                .filter(lane -> lane.priority == priority)
                .findAny()
                .orElseThrow();
    }
}
