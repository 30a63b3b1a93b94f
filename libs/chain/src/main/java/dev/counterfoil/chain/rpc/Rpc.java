package dev.counterfoil.chain.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One chain's nodes. Nothing here blocks, and every result fails only with {@link RpcFailure}.
 *
 * <p>Rate limits and outages have been retried before a failure is seen, and calls made together are batched as far as
 * the node allows. Results arrive on the chain's own thread, which must not be blocked.
 */
public final class Rpc implements AutoCloseable {
    /** In place of a block number: the node's newest block. */
    public static final long LATEST = -1;

    private static final int CALLS_AT_ONCE = 100;
    private static final int NARROWEST_AFTER_OUTAGE = 100;

    private final ScheduledThreadPoolExecutor thread;
    private final Transport transport;
    private final Dispatcher dispatcher;
    private final List<Rpc> eachNode;

    public Rpc(Vertx vertx, long chainId, List<Endpoint> nodes) {
        thread = new ScheduledThreadPoolExecutor(
                1,
                work -> {
                    var daemon = new Thread(work, "rpc-" + chainId);
                    daemon.setDaemon(true);
                    return daemon;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        thread.setRemoveOnCancelPolicy(true);
        transport = new Transport(vertx);
        dispatcher = new Dispatcher(chainId, nodes, transport, thread);
        eachNode = nodes.size() == 1
                ? List.of()
                : nodes.stream()
                        .map(node -> new Rpc(vertx, chainId, List.of(node)))
                        .toList();
    }

    /** A client for each node alone, in their order, for asking one in particular. Empty if there is only one node. */
    public List<Rpc> eachNode() {
        return eachNode;
    }

    public boolean sharesNodeWith(Rpc other) {
        return dispatcher.node().endpoint.equals(other.dispatcher.node().endpoint);
    }

    /** Sends what follows to the next node, since this one will not serve something that is needed. */
    public void turn() {
        thread.execute(dispatcher::turn);
    }

    /** Sends what follows to the node of one of {@link #eachNode}. */
    public void prefer(Rpc one) {
        thread.execute(() -> dispatcher.prefer(one.dispatcher.node().endpoint));
    }

    /** Asks a node that is not yet known which chain it serves, trying for a few seconds. */
    public static Uni<Long> chainIdOf(Vertx vertx, Endpoint node) {
        var transport = new Transport(vertx);
        Call<Long> call = Call.chainId();
        return Uni.createFrom()
                .completionStage(() -> transport
                        .post(node, call.request(0), call.priority.timeout)
                        .toCompletionStage())
                .map(reply -> call.read(reply))
                .onFailure()
                .call(() -> Uni.createFrom().voidItem().onItem().delayIt().by(Duration.ofMillis(450)))
                .onFailure()
                .retry()
                .atMost(5)
                .eventually(transport::close);
    }

    public Uni<Long> blockNumber(Priority priority) {
        return ask(priority, "eth_blockNumber", List.of(), Wire::quantity);
    }

    /** Of a block number or {@link #LATEST}. Fails as {@code PAST_HEAD} if the node has no such block. */
    public Uni<BlockHeader> header(long block, Priority priority) {
        return ask(priority, "eth_getBlockByNumber", List.of(Wire.block(block), false), json -> {
                    Optional<BlockHeader> header = nullable(json, Wire::header);
                    header.ifPresent(found -> Wire.require(block == LATEST || found.number() == block));
                    return header;
                })
                .map(header -> header.orElseThrow(() -> new RpcFailure(Kind.PAST_HEAD)));
    }

    /** By block number. */
    public Uni<Map<Long, BlockHeader>> headers(Collection<Long> blocks, Priority priority) {
        return inBatches(blocks.stream().distinct().toList(), block -> header(block, priority))
                .collect()
                .asMap(BlockHeader::number);
    }

    /** The answers in order. The calls are made together, so that they travel together, though not without bound. */
    private <K, T> Multi<T> inBatches(List<K> keys, Function<K, Uni<T>> call) {
        return Multi.createFrom()
                .iterable(keys)
                .group()
                .intoLists()
                .of(CALLS_AT_ONCE)
                .onItem()
                .transformToUniAndConcatenate(some -> Uni.join()
                        .all(some.stream().map(call).toList())
                        .andFailFast()
                        .runSubscriptionOn(this::execute))
                .onItem()
                .transformToIterable(answers -> answers);
    }

    /** Empty if the node does not know the transaction, which may only mean that it has dropped its index. */
    public Uni<Optional<Receipt>> receipt(Bytes32 txHash, Priority priority) {
        return ask(priority, "eth_getTransactionReceipt", List.of(txHash.hex()), json -> nullable(json, Wire::receipt));
    }

    /** Empty as for {@link #receipt}. A transaction that is not yet in a block is found too. */
    public Uni<Optional<Transaction>> transaction(Bytes32 txHash, Priority priority) {
        return ask(
                priority, "eth_getTransactionByHash", List.of(txHash.hex()), json -> nullable(json, Wire::transaction));
    }

    /** Of a block that has been mined; empty if it holds none. Fails as {@code PRUNED} if the node lacks the block. */
    public Uni<Optional<Bytes32>> firstTransaction(long block, Priority priority) {
        return ask(
                        priority,
                        "eth_getBlockByNumber",
                        List.of(Wire.block(block), false),
                        json -> nullable(json, found -> Optional.ofNullable(
                                        found.path("transactions").get(0))
                                .map(Wire::word)))
                .map(found -> found.orElseThrow(() -> new RpcFailure(Kind.PRUNED)));
    }

    /** In the order of the accounts. No program can read a nonce, so each is a call of its own. */
    public Uni<List<Long>> nonces(List<Address> accounts, long block, Priority priority) {
        return inBatches(
                        accounts,
                        account -> ask(
                                priority,
                                "eth_getTransactionCount",
                                List.of(account.hex(), Wire.block(block)),
                                Wire::quantity))
                .collect()
                .asList();
    }

    /** In wei. */
    public Uni<Long> gasPrice(Priority priority) {
        return ask(priority, "eth_gasPrice", List.of(), Wire::quantity);
    }

    public Uni<Long> estimateGas(Address from, Address to, byte[] input, Priority priority) {
        return ask(
                priority,
                "eth_estimateGas",
                List.of(Map.of("from", from.hex(), "to", to.hex(), "data", Wire.hex(input))),
                Wire::quantity);
    }

    /** A failure does not mean that it was not sent. */
    public Uni<Bytes32> send(byte[] signedTransaction, Priority priority) {
        return ask(priority, "eth_sendRawTransaction", List.of(Wire.hex(signedTransaction)), Wire::word);
    }

    public Uni<byte[]> code(Address address, long block, Priority priority) {
        return ask(priority, "eth_getCode", List.of(address.hex(), Wire.block(block)), Wire::data);
    }

    public Uni<Bytes32> storage(Address address, Bytes32 slot, long block, Priority priority) {
        return ask(
                priority, "eth_getStorageAt", List.of(address.hex(), slot.hex(), Wire.block(block)), Wire::paddedWord);
    }

    public Uni<byte[]> call(Address to, byte[] input, long block, Priority priority) {
        var call = Map.of("to", to.hex(), "data", Wire.hex(input));
        return ask(priority, "eth_call", List.of(call, Wire.block(block)), Wire::data);
    }

    /** Runs a program as creation code at the newest block. Every node can, but it returns at most 24,576 bytes. */
    public Uni<byte[]> run(byte[] program, Priority priority) {
        return run(program, null, priority);
    }

    /** The same at the block of this hash, or at the newest if it is null. */
    public Uni<byte[]> run(byte[] program, @Nullable Bytes32 block, Priority priority) {
        return ask(priority, "eth_call", List.of(Map.of("data", Wire.hex(program)), pinned(block)), Wire::data);
    }

    /** A number can come to mean another block between two calls, and a hash cannot (EIP-1898). */
    private static Object pinned(@Nullable Bytes32 block) {
        return block == null ? "latest" : Map.of("blockHash", block.hex(), "requireCanonical", true);
    }

    /** Plants a program and a balance at an address by state override, and calls it at the block, as above. */
    public Uni<byte[]> runPlanted(
            Address at, byte[] program, BigInteger wei, byte[] input, @Nullable Bytes32 block, Priority priority) {
        var call = Map.of("to", at.hex(), "data", Wire.hex(input));
        var planted = Map.of(at.hex(), Map.of("code", Wire.hex(program), "balance", "0x" + wei.toString(16)));
        return ask(priority, "eth_call", List.of(call, pinned(block), planted), Wire::data);
    }

    /** How many blocks to ask logs for in one call, as far as is known. It changes as the node answers and refuses. */
    public long span() {
        return dispatcher.node().span.size();
    }

    /**
     * All matching logs from block {@code from} to block {@code to}, both included, in chain order, in one call. A
     * refusal teaches {@link #span}. Some nodes cut a range off at their head and say nothing, so ask only for blocks
     * seen to exist.
     */
    public Uni<List<Log>> logsOnce(LogFilter filter, long from, long to, Priority priority) {
        long width = to - from + 1;
        UnaryOperator<List<Log>> inOrder = logs -> {
            Wire.require(logs.stream().allMatch(log -> log.block() >= from && log.block() <= to));
            logs.sort(Log.CHAIN_ORDER);
            return Collections.unmodifiableList(logs);
        };
        return ask(() -> new Call<>(
                                priority,
                                "eth_getLogs",
                                List.of(filter.over(from, to)),
                                json -> inOrder.apply(LogReader.in(json)))
                        .streaming(bytes -> LogReader.inResponse(bytes).map(inOrder)))
                .invoke(() -> dispatcher.node().span.served(width, Dispatcher.now()))
                .onFailure(RpcFailure.class)
                .invoke(failure -> narrow(width, failure));
    }

    /** The same for one block, from its receipts: a call for each transaction, but no limit on logs applies. */
    public Uni<List<Log>> logsFromReceipts(LogFilter filter, long block, Priority priority) {
        return ask(
                        priority,
                        "eth_getBlockByNumber",
                        List.of(Wire.block(block), false),
                        json -> nullable(json, found -> Wire.list(found.path("transactions"), Wire::word)))
                .map(hashes -> hashes.orElseThrow(() -> new RpcFailure(Kind.PAST_HEAD)))
                .onItem()
                .transformToMulti(hashes -> inBatches(hashes, hash -> receipt(hash, priority)))
                .map(found -> found.filter(receipt -> receipt.block() == block)
                        .orElseThrow(() -> new RpcFailure(Kind.PRUNED, "a receipt is missing")))
                .onItem()
                .transformToIterable(Receipt::logs)
                .filter(filter::matches)
                .collect()
                .asList();
    }

    private void narrow(long width, RpcFailure failure) {
        Limit span = dispatcher.node().span;
        if (failure.kind() == Kind.RANGE_TOO_WIDE) {
            span.forbidden(width, failure.hint(), Dispatcher.now());
        } else if (failure.kind() == Kind.UNAVAILABLE && width > NARROWEST_AFTER_OUTAGE) {
            // Some nodes time out on a wide range, or call themselves unhealthy, rather than refuse it.
            span.lowerTo(Math.max(NARROWEST_AFTER_OUTAGE, width / 2));
        }
    }

    /** Whether the node has lately refused for its rate. */
    public boolean paced() {
        return dispatcher.paced();
    }

    /** The one thread that results arrive on. State that only it touches needs no lock. */
    public ScheduledExecutorService thread() {
        return thread;
    }

    /** Once closed, the task runs at once, so that its calls fail rather than never being made. */
    private void execute(Runnable task) {
        if (thread.isShutdown()) {
            task.run();
        } else {
            thread.execute(task);
        }
    }

    private <T> Uni<T> ask(Priority priority, String method, List<?> params, Function<JsonNode, T> decode) {
        return ask(() -> new Call<>(priority, method, params, decode));
    }

    private <T> Uni<T> ask(Supplier<Call<T>> calls) {
        return Uni.createFrom().emitter(emitter -> {
            Call<T> call = calls.get();
            emitter.onTermination(() -> call.answer.cancel(false));
            var unused = call.answer.whenComplete((result, failure) -> {
                if (failure == null) {
                    emitter.complete(result);
                } else if (!call.answer.isCancelled()) {
                    emitter.fail(failure);
                }
            });
            dispatcher.submit(call);
        });
    }

    private static <T> Optional<T> nullable(JsonNode json, Function<JsonNode, T> read) {
        return json.isNull() ? Optional.empty() : Optional.of(read.apply(json));
    }

    /** Calls that are still open fail. */
    @Override
    public void close() {
        eachNode.forEach(Rpc::close);
        thread.shutdownNow();
        dispatcher.abandon();
        transport.close();
    }
}
