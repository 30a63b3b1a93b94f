package dev.counterfoil.chain.rpc;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Which logs to read. A node takes an empty list to mean "any", so only {@link #anywhere} makes one.
 *
 * @param topics by position, the values allowed there; an empty position allows any
 */
public record LogFilter(List<Address> contracts, List<List<Bytes32>> topics) {
    public static LogFilter of(Collection<Address> contracts) {
        return new LogFilter(some(contracts), List.of());
    }

    /** These events, whichever contract logs them. Some nodes refuse such a filter. */
    public static LogFilter anywhere(Collection<Bytes32> events) {
        return new LogFilter(List.of(), List.of(some(events)));
    }

    /** Narrowed to logs with one of these values at the position, where 0 is the event. */
    public LogFilter topic(int position, Collection<Bytes32> anyOf) {
        var narrowed = new ArrayList<>(topics);
        while (narrowed.size() <= position) {
            narrowed.add(List.of());
        }
        narrowed.set(position, some(anyOf));
        return new LogFilter(contracts, List.copyOf(narrowed));
    }

    /** Narrowed to logs with one of these addresses at the position. Nodes take up to about 1,000. */
    public LogFilter party(int position, Collection<Address> anyOf) {
        return topic(position, anyOf.stream().map(Bytes32::of).toList());
    }

    boolean matches(Log log) {
        return (contracts.isEmpty() || contracts.contains(log.address()))
                && topics.size() <= log.topics().size()
                && IntStream.range(0, topics.size())
                        .allMatch(i -> topics.get(i).isEmpty()
                                || topics.get(i).contains(log.topics().get(i)));
    }

    Map<String, Object> over(long from, long to) {
        var positions = new ArrayList<>();
        topics.forEach(anyOf -> positions.add(
                anyOf.isEmpty() ? null : anyOf.stream().map(Bytes32::hex).toList()));
        var filter = new HashMap<String, Object>(
                Map.of("topics", positions, "fromBlock", Wire.hex(from), "toBlock", Wire.hex(to)));
        if (!contracts.isEmpty()) {
            filter.put("address", contracts.stream().map(Address::hex).toList());
        }
        return filter;
    }

    private static <T> List<T> some(Collection<T> values) {
        if (values.isEmpty()) {
            throw new IllegalArgumentException("an empty list would match every log");
        }
        return List.copyOf(values);
    }
}
