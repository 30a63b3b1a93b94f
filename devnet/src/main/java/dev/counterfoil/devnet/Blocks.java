package dev.counterfoil.devnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The chain's clock and its blocks. The clock runs at the wall clock's pace, and several blocks may share a second. */
public final class Blocks {
    private final Rpc rpc;
    private @Nullable ScheduledExecutorService ticker;

    /** A point to which the chain can go back, once. */
    public record Snapshot(String id) {}

    Blocks(Rpc rpc) {
        this.rpc = rpc;
    }

    public long head() {
        return Rpc.quantity(rpc.call("eth_blockNumber")).longValueExact();
    }

    public Instant timeOf(long block) {
        return timeOf(Rpc.hex(block));
    }

    /** The time that a block mined now would have. */
    public Instant now() {
        return timeOf("pending");
    }

    /** Mines empty blocks and returns the new head. */
    public long mine(int count) {
        rpc.call("anvil_mine", Rpc.hex(count));
        return head();
    }

    /** Moves the clock on, mines a block to show it, and returns the new head. */
    public long advance(Duration time) {
        rpc.call("evm_increaseTime", time.toSeconds());
        return mine(1);
    }

    /** The next block gets exactly this time, which cannot be before the head's, and the clock runs on from there. */
    public void nextAt(Instant time) {
        rpc.call("evm_setNextBlockTimestamp", time.getEpochSecond());
    }

    /** Brings a clock that is behind up to the wall clock, mines a block, and returns the new head. */
    public long catchUp() {
        if (timeOf("latest").isAfter(Instant.now())) {
            throw new DevnetFailure("the chain is ahead of the wall clock, and its time cannot go back");
        }
        setClock(Instant.now());
        return mine(1);
    }

    public Snapshot snapshot() {
        return new Snapshot(rpc.call("evm_snapshot").asText());
    }

    /** Drops every block since the snapshot; mining others in their place is a reorg. The clock does not go back. */
    public void revert(Snapshot snapshot) {
        Instant now = now();
        if (!rpc.call("evm_revert", snapshot.id()).asBoolean()) {
            throw new DevnetFailure("that snapshot, or an earlier one, has been used");
        }
        setClock(now);
    }

    /** Mines a block every second from now on. Transactions are still mined at once, which anvil's own timer ends. */
    public synchronized void startTicking() {
        if (ticker == null) {
            ticker = Executors.newSingleThreadScheduledExecutor(task -> {
                var thread = new Thread(task, "devnet-blocks");
                thread.setDaemon(true);
                return thread;
            });
            var unused = ticker.scheduleAtFixedRate(() -> rpc.call("evm_mine"), 1, 1, TimeUnit.SECONDS);
        }
    }

    /** Returns once the last tick is over. */
    public synchronized void stopTicking() {
        if (ticker != null) {
            ticker.shutdown();
            try {
                ticker.awaitTermination(10, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            ticker = null;
        }
    }

    void setClock(Instant time) {
        rpc.call("evm_setTime", time.getEpochSecond());
    }

    private Instant timeOf(String block) {
        JsonNode header = rpc.call("eth_getBlockByNumber", block, false);
        if (header.isNull()) {
            throw new DevnetFailure("there is no block " + block);
        }
        return Instant.ofEpochSecond(Rpc.quantity(header.required("timestamp")).longValueExact());
    }
}
