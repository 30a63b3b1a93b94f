package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Ways to read something for each of many keys. */
final class Groups {
    private Groups() {}

    /** All at once, so that their calls can be shared. */
    static <K, V> Uni<Map<K, V>> each(List<K> keys, Function<K, Uni<V>> read) {
        if (keys.isEmpty()) {
            return Uni.createFrom().item(Map.of());
        }
        List<Uni<Map.Entry<K, V>>> entries = keys.stream()
                .map(key -> read.apply(key).map(value -> Map.entry(key, value)))
                .toList();
        return Uni.join().all(entries).andFailFast().map(all -> all.stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** One group after another, so that other work gets its turns between them. */
    static <K, V> Uni<Map<K, V>> inTurn(List<K> keys, int groupSize, Function<List<K>, Uni<Map<K, V>>> read) {
        return Multi.createFrom()
                .range(0, (keys.size() + groupSize - 1) / groupSize)
                .map(group -> keys.subList(group * groupSize, Math.min(keys.size(), (group + 1) * groupSize)))
                .onItem()
                .transformToUniAndConcatenate(read::apply)
                .collect()
                .<Map<K, V>>in(HashMap::new, Map::putAll);
    }

    /** In one call, or in halves if that is more than the node's gas or answers can hold. */
    static <K, V> Uni<Map<K, V>> halving(List<K> keys, Function<List<K>, Uni<Map<K, V>>> read) {
        return read.apply(keys)
                .onFailure(failure -> keys.size() > 1 && RpcFailure.is(failure, Kind.REVERTED, Kind.TOO_LARGE))
                .recoverWithUni(() -> inTurn(keys, (keys.size() + 1) / 2, half -> halving(half, read)));
    }

    static <K, V> Map<K, V> same(List<K> keys, V value) {
        return keys.stream().collect(Collectors.toMap(key -> key, key -> value));
    }
}
