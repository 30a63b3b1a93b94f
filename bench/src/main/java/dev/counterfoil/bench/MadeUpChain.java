package dev.counterfoil.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Hashes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A synthetic chain with Base's id, pace and addresses, worked out block by block from a seed, so that none of it need be
 * kept. Registrations come first, then feedback and transfers, and then enough empty blocks for all to be final.
 *
 * @param blocks how many the feedback and the transfers are spread over
 */
record MadeUpChain(int agents, int feedbacks, int transfers, int blocks, long headTime) {
    static final String IDENTITY = "0x8004a169fb4a3325136eb29fa0ceb6d2e539a432";
    static final String REPUTATION = "0x8004baa17c55a88189ae136b182e5fda19de9b63";
    static final String USDC = "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913";

    private static final HexFormat HEX = HexFormat.of();
    private static final int AGENTS_A_BLOCK = 10;
    private static final int EMPTY_BLOCKS = 700;
    private static final String TRANSFER = topic("Transfer(address,address,uint256)");
    private static final String REGISTERED = topic("Registered(uint256,string,address)");
    private static final String METADATA_SET = topic("MetadataSet(uint256,string,string,bytes)");
    private static final String NEW_FEEDBACK =
            topic("NewFeedback(uint256,address,uint64,int128,uint8,string,string,string,string,string,bytes32)");
    private static final String AGENT_WALLET = topic("agentWallet");
    private static final String STARRED = topic("starred");

    /** A log. Its transaction is the block's {@code transaction}th. */
    record Event(String address, List<String> topics, String data, int index, int transaction) {}

    MadeUpChain(int agents, int feedbacks, int transfers, int blocks) {
        this(agents, feedbacks, transfers, blocks, Instant.now().getEpochSecond());
    }

    /** The first block of feedback and transfers. */
    long opening() {
        return 1 + (agents + AGENTS_A_BLOCK - 1L) / AGENTS_A_BLOCK;
    }

    long lastBusy() {
        return opening() + blocks - 1;
    }

    long head() {
        return lastBusy() + EMPTY_BLOCKS;
    }

    long time(long block) {
        return headTime - 2 * (head() - block);
    }

    long registryLogs() {
        return 3L * agents + feedbacks;
    }

    /** One contract's logs in a block. */
    List<Event> events(String contract, long block) {
        List<Event> events = new ArrayList<>();
        long nth = block - opening();
        if (block > 0 && nth < 0 && contract.equals(IDENTITY)) {
            long first = (block - 1) * AGENTS_A_BLOCK;
            LongStream.range(first, Math.min(agents, first + AGENTS_A_BLOCK))
                    .forEach(id -> register(id, (int) (id - first), events));
        } else if (nth >= 0 && nth < blocks) {
            long firstFeedback = feedbacks * nth / blocks;
            int rated = (int) (feedbacks * (nth + 1) / blocks - firstFeedback);
            long firstTransfer = transfers * nth / blocks;
            if (contract.equals(REPUTATION)) {
                IntStream.range(0, rated).forEach(i -> events.add(feedback(firstFeedback + i, i)));
            } else if (contract.equals(USDC)) {
                IntStream.range(0, (int) (transfers * (nth + 1) / blocks - firstTransfer))
                        .forEach(i -> events.add(transfer(firstTransfer + i, rated + i)));
            }
        }
        return events;
    }

    /** Half the documents are inline, and half are on hosts under a reserved name. */
    private static void register(long id, int transaction, List<Event> events) {
        String owner = party(1, id);
        String uri = id % 2 == 0
                ? inline("""
                        {"type":"https://eips.ethereum.org/EIPS/eip-8004#registration-v1","name":"Agent %d",\
                        "description":"A synthetic agent","services":[{"name":"web","endpoint":"https://a%1$d.example/"}],\
                        "x402Support":true,"active":true}""".formatted(id))
                : "https://host%d.example/agents/%d.json".formatted(id % 1000, id);
        int index = 3 * transaction;
        events.add(new Event(IDENTITY, List.of(TRANSFER, word(0), owner, word(id)), "0x", index, transaction));
        events.add(new Event(IDENTITY, List.of(REGISTERED, word(id), owner), encode(uri), index + 1, transaction));
        String wallet = encode("agentWallet", HEX.parseHex(owner, 26, 66));
        events.add(new Event(IDENTITY, List.of(METADATA_SET, word(id), AGENT_WALLET), wallet, index + 2, transaction));
    }

    /** Each client rates one agent twice. One feedback in seven has a document. */
    private Event feedback(long nth, int index) {
        long agent = skewed(new SplittableRandom(~(nth / 2)), agents);
        String uri = nth % 7 == 0
                ? inline("{\"agentId\":%d,\"value\":%d,\"tag1\":\"starred\"}".formatted(agent, nth % 100))
                : "";
        return new Event(
                REPUTATION,
                List.of(NEW_FEEDBACK, word(agent), party(2, nth / 2), STARRED),
                encode(nth % 2 + 1, nth % 100, 0L, "starred", "", "", uri, 0L),
                index,
                index);
    }

    /** Between an agent's wallet and an outsider. One in ten comes in. */
    private Event transfer(long nth, int index) {
        var random = new SplittableRandom(nth);
        String wallet = party(1, skewed(random, agents));
        String outsider = party(3, skewed(random, Math.max(1, transfers / 20)));
        List<String> topics = nth % 10 == 0 ? List.of(TRANSFER, outsider, wallet) : List.of(TRANSFER, wallet, outsider);
        return new Event(USDC, topics, word(1000 + skewed(random, 50_000_000)), index, index);
    }

    /** A tenth of them get nearly half. */
    private static long skewed(SplittableRandom random, int among) {
        return (long) (among * Math.pow(random.nextDouble(), 3));
    }

    /** As scattered as a real hash. */
    static String hash(int kind, long nth) {
        byte[] bytes = new byte[32];
        new SplittableRandom(((long) kind << 56) + nth).nextBytes(bytes);
        return "0x" + HEX.formatHex(bytes);
    }

    private static String party(int kind, long nth) {
        return "0x" + "0".repeat(24) + hash(kind, nth).substring(26);
    }

    static String word(long number) {
        return "0x" + "0".repeat(48) + HEX.toHexDigits(number);
    }

    private static String topic(String text) {
        return "0x" + HEX.formatHex(Hashes.keccak256(text.getBytes(UTF_8)));
    }

    private static String inline(String json) {
        return "data:application/json;base64," + Base64.getEncoder().encodeToString(json.getBytes(UTF_8));
    }

    private static String encode(Object... values) {
        var head = new StringBuilder("0x");
        var tail = new StringBuilder();
        for (Object value : values) {
            if (value instanceof Long number) {
                head.append(word(number), 2, 66);
            } else {
                byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
                head.append(word(32L * values.length + tail.length() / 2), 2, 66);
                tail.append(word(bytes.length), 2, 66)
                        .append(HEX.formatHex(Arrays.copyOf(bytes, (bytes.length + 31) / 32 * 32)));
            }
        }
        return head.append(tail).toString();
    }
}
