package dev.counterfoil.indexer.node;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Profiles;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.indexer.store.Overtaken;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** What one step has seen of the chain of headers. Whatever contradicts it means that the chain changed meanwhile. */
public final class Headers {
    private final Rpc rpc;
    private final Priority priority;
    private final Map<Long, BlockHeader> known = new HashMap<>();
    private final Map<Long, Bytes32> hashes = new HashMap<>();
    private final Map<Long, Instant> times = new HashMap<>();

    public Headers(Rpc rpc, Priority priority) {
        this.rpc = rpc;
        this.priority = priority;
    }

    public BlockHeader get(long block) {
        if (!known.containsKey(block)) {
            fetch(List.of(block));
        }
        return Objects.requireNonNull(known.get(block));
    }

    public void add(BlockHeader header) {
        agree(header.number(), header.hash());
        agree(header.number() - 1, header.parentHash());
        known.put(header.number(), header);
        times.put(header.number(), header.time());
    }

    /** Asks the node, even for those already known. */
    public void fetch(Collection<Long> blocks) {
        rpc.headers(blocks, priority).await().indefinitely().values().forEach(this::add);
    }

    /** The blocks of logs that could yet be taken back and that no header here vouches for. */
    public List<Long> unproven(List<Log> logs, long finalBlock) {
        return logs.stream()
                .map(Log::block)
                .filter(block -> block > finalBlock && !hashes.containsKey(block))
                .toList();
    }

    /** Finds the times of logs that came without one, so that {@link #timeOf} need not ask the node. */
    public void learnTimes(List<Log> logs, ChainProfile profile) {
        List<Long> untimed = logs.stream()
                .filter(log -> log.time() == null && !times.containsKey(log.block()))
                .map(Log::block)
                .distinct()
                .sorted()
                .toList();
        times.putAll(BlockTimes.of(untimed, Profiles.leastBlockGap(profile.id()), blocks -> {
            fetch(blocks);
            return blocks.stream().collect(Collectors.toMap(block -> block, block -> get(block)
                    .time()));
        }));
    }

    /** Refuses logs of any other chain than this one. */
    public void vouchFor(List<Log> logs) {
        logs.forEach(log -> agree(log.block(), log.blockHash()));
    }

    public Instant timeOf(Log log) {
        Instant time = log.time();
        return time == null ? Objects.requireNonNull(times.get(log.block())) : time;
    }

    private void agree(long block, Bytes32 hash) {
        Bytes32 earlier = hashes.putIfAbsent(block, hash);
        if (earlier != null && !earlier.equals(hash)) {
            throw new Overtaken("block " + block + " changed while it was being read");
        }
    }
}
