package dev.counterfoil.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A JSON-RPC node for a {@link MadeUpChain}, with a paid provider's limits and no delay. It counts what it is asked. */
final class MockNode implements AutoCloseable {
    private static final int MOST_BLOCKS = 10_000;
    private static final int MOST_LOGS = 10_000;
    private static final List<String> CONTRACTS =
            List.of(MadeUpChain.IDENTITY, MadeUpChain.REPUTATION, MadeUpChain.USDC);

    private final MadeUpChain chain;
    private final boolean timesInLogs;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, List<List<Rendered>>> rendered = new HashMap<>();
    private final AtomicLong calls = new AtomicLong();
    private final Map<String, Instant> firstAsked = new ConcurrentHashMap<>();

    private record Rendered(List<String> topics, String json) {}

    /** Rendering everything beforehand leaves the cores to whoever is measured, but takes memory for every log. */
    MockNode(MadeUpChain chain, boolean timesInLogs, boolean renderFirst) throws IOException {
        this.chain = chain;
        this.timesInLogs = timesInLogs;
        for (String contract : renderFirst ? CONTRACTS : List.<String>of()) {
            rendered.put(
                    contract,
                    LongStream.rangeClosed(0, chain.head())
                            .mapToObj(block -> render(contract, block))
                            .toList());
        }
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Each entry of a batch is one. */
    long calls() {
        return calls.get();
    }

    /** When that contract's logs were first asked for. */
    Instant firstAsked(String contract) {
        return Objects.requireNonNull(firstAsked.get(contract), "nobody asked");
    }

    void resetCounts() {
        calls.set(0);
        firstAsked.clear();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
            String answer = request.isArray()
                    ? request.valueStream().map(this::answer).collect(Collectors.joining(",", "[", "]"))
                    : answer(request);
            byte[] body = answer.getBytes(StandardCharsets.ISO_8859_1);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            for (int sent = 0; sent < body.length; sent += 1 << 16) {
                exchange.getResponseBody().write(body, sent, Math.min(1 << 16, body.length - sent));
            }
        }
    }

    private String answer(JsonNode call) {
        calls.incrementAndGet();
        JsonNode params = call.path("params");
        String opening = "{\"jsonrpc\":\"2.0\",\"id\":" + call.path("id") + ",";
        return switch (call.path("method").asText()) {
            case "eth_getLogs" -> logs(opening, params.path(0));
            case "eth_chainId" -> opening + result("0x2105");
            case "eth_blockNumber" -> opening + result(hex(chain.head()));
            case "eth_getCode" -> opening + result("0x00");
            case "eth_getStorageAt" -> opening + result(MadeUpChain.word(chain.agents()));
            case "eth_getBlockByNumber" ->
                opening + "\"result\":"
                        + block(number(params.path(0)), params.path(1).asBoolean()) + "}";
            default -> opening + error(-32601, "method not found");
        };
    }

    private String logs(String opening, JsonNode filter) {
        long from = number(filter.path("fromBlock"));
        long to = Math.min(chain.head(), number(filter.path("toBlock")));
        Set<String> addresses = anyOf(filter.path("address"));
        List<String> contracts = CONTRACTS.stream().filter(addresses::contains).toList();
        contracts.forEach(contract -> firstAsked.putIfAbsent(contract, Instant.now()));
        if (to - from >= MOST_BLOCKS) {
            return opening + error(-32602, "range %d exceeds limit of %d".formatted(to - from + 1, MOST_BLOCKS));
        }
        List<Set<String>> topics =
                filter.path("topics").valueStream().map(MockNode::anyOf).toList();
        var found = new StringJoiner(",", opening + "\"result\":[", "]}");
        int count = 0;
        for (long block = from; block <= to; block++) {
            for (String contract : contracts) {
                List<List<Rendered>> ready = rendered.get(contract);
                for (Rendered log : ready == null ? render(contract, block) : ready.get((int) block)) {
                    if (matches(topics, log.topics())) {
                        found.add(log.json());
                        count++;
                    }
                }
            }
            if (count > MOST_LOGS) {
                return opening
                        + error(
                                -32005,
                                "query returned more than %d results. Try with this block range [%s, %s]."
                                        .formatted(MOST_LOGS, hex(from), hex(Math.max(from, block - 1))));
            }
        }
        return found.toString();
    }

    private static boolean matches(List<Set<String>> wanted, List<String> topics) {
        for (int i = 0; i < wanted.size(); i++) {
            if (!wanted.get(i).isEmpty()
                    && (i >= topics.size() || !wanted.get(i).contains(topics.get(i)))) {
                return false;
            }
        }
        return true;
    }

    private List<Rendered> render(String contract, long block) {
        String ofBlock = "\"blockNumber\":\"" + hex(block) + "\",\"blockHash\":\"" + MadeUpChain.hash(4, block)
                + (timesInLogs ? "\",\"blockTimestamp\":\"" + hex(chain.time(block)) : "");
        return chain.events(contract, block).stream()
                .map(event -> new Rendered(
                        event.topics(),
                        "{\"address\":\"" + contract + "\",\"topics\":[\"" + String.join("\",\"", event.topics())
                                + "\"],\"data\":\"" + event.data() + "\"," + ofBlock + "\",\"transactionHash\":\""
                                + transactionHash(block, event.transaction()) + "\",\"transactionIndex\":\""
                                + hex(event.transaction()) + "\",\"logIndex\":\"" + hex(event.index())
                                + "\",\"removed\":false}"))
                .toList();
    }

    private String block(long number, boolean withTransactions) {
        if (number > chain.head()) {
            return "null";
        }
        String hash = MadeUpChain.hash(4, number);
        String transactions = (withTransactions ? CONTRACTS : List.<String>of())
                .stream()
                        .flatMap(contract -> chain.events(contract, number).stream())
                        .map(MadeUpChain.Event::transaction)
                        .distinct()
                        .map(index -> """
                        {"hash":"%s","blockHash":"%s","blockNumber":"%s","transactionIndex":"%s","from":"%s","to":"%5$s",\
                        "input":"0x","value":"0x0","nonce":"0x0","gas":"0x1","gasPrice":"0x1","type":"0x0","r":"0x1",\
                        "s":"0x1","v":"0x1b"}""".formatted(
                                transactionHash(number, index), hash, hex(number), hex(index), MadeUpChain.USDC))
                        .collect(Collectors.joining(","));
        return """
                {"number":"%s","hash":"%s","parentHash":"%s","timestamp":"%s","transactions":[%s],"logsBloom":"0x%s",\
                "miner":"%s","gasLimit":"0x1","gasUsed":"0x1","baseFeePerGas":"0x1","difficulty":"0x0","extraData":"0x",\
                "nonce":"0x0000000000000000","size":"0x1","mixHash":"%2$s","stateRoot":"%2$s","receiptsRoot":"%2$s",\
                "transactionsRoot":"%2$s","sha3Uncles":"%2$s"}""".formatted(
                        hex(number),
                        hash,
                        MadeUpChain.hash(4, number - 1),
                        hex(chain.time(number)),
                        transactions,
                        "f".repeat(512),
                        MadeUpChain.USDC);
    }

    private static String transactionHash(long block, int index) {
        return MadeUpChain.hash(5, block * 100_000 + index);
    }

    private static Set<String> anyOf(JsonNode values) {
        return (values.isTextual() ? Stream.of(values) : values.valueStream())
                .map(value -> value.asText().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    private long number(JsonNode block) {
        return block.asText().startsWith("0x") ? Long.decode(block.asText()) : chain.head();
    }

    private static String hex(long number) {
        return "0x" + Long.toHexString(number);
    }

    private static String result(String text) {
        return "\"result\":\"" + text + "\"}";
    }

    private static String error(int code, String message) {
        return "\"error\":{\"code\":" + code + ",\"message\":\"" + message + "\"}}";
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
